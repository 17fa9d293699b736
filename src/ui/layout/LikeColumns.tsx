import { type ReactNode, useMemo, useState } from 'react'
import { isEmptyRecipe, recipeToFlags } from '../../core/recipe/flags.ts'
import { formatNames, plural } from '../../core/text/format.ts'
import { appliedRecipe } from '../../state/dataset/edited.ts'
import { likeColumns, likePattern } from '../../state/dataset/like-columns.ts'
import { useDataset, useEdits } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'

/** Gives this column's recipe to every column whose name matches a pattern, as one step. */
export function LikeColumns({ column }: { column: string }): ReactNode {
  const { info, edits } = useDataset()
  const recipes = useEdits((state) => state.recipes)
  const recipe = useEdits((state) => appliedRecipe(state, column))
  const [pattern, setPattern] = useState(() => likePattern(column))
  const { fitting, unfit } = useMemo(
    () => likeColumns(info.columns, column, pattern, recipe),
    [info, column, pattern, recipe],
  )
  if (isEmptyRecipe(recipe))
    return <p className="muted">Edit this column first. Then others can take the same recipe.</p>

  const flags = recipeToFlags(recipe).join(' ')
  const lacking = fitting.filter((name) => recipeToFlags(recipes.get(name) ?? {}).join(' ') !== flags)
  const replaced = lacking.filter((name) => recipes.has(name))
  const apply = (): void =>
    edits.change({ recipes: new Map([...recipes, ...lacking.map((name) => [name, recipe] as const)]) })
  let outcome = `${formatNames(fitting)} ${lacking.length > 0 ? 'will have' : fitting.length > 1 ? 'have' : 'has'} this recipe.`
  if (fitting.length === 0) outcome = unfit.length > 0 ? '' : 'No other column matches. A * stands for any text.'
  return (
    <>
      <div className="row">
        <Field
          label="Columns that match"
          className="mono"
          style={{ flex: 1, minWidth: 0 }}
          value={pattern}
          onPreview={setPattern}
        />
        <button disabled={lacking.length === 0} onClick={apply}>
          Apply to {plural(lacking.length, 'column')}
        </button>
      </div>
      <p role="status" className="muted">
        {outcome}
        {replaced.length > 0 && ` It replaces that of ${formatNames(replaced)}.`}
        {unfit.length > 0 && ` It does not fit ${formatNames(unfit)}.`}
      </p>
    </>
  )
}
