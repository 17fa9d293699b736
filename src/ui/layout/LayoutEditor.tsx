import { ChevronDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { verdictsOf } from '../../core/memory/format.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { sizesOf } from '../../core/recipe/form.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import { useEdits, useInfo } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'
import { reveal } from '../common/reveal.ts'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'
import { LikeColumns } from './LikeColumns.tsx'
import { MoreEdits } from './MoreEdits.tsx'
import { Orders } from './Orders.tsx'
import { PlanVerdicts } from './PlanVerdicts.tsx'
import { RecipeCode } from './RecipeCode.tsx'
import { Reinterpret } from './Reinterpret.tsx'
import { Reorder } from './Reorder.tsx'
import { SavedTensor, SavedVerdicts } from './SavedTensor.tsx'
import { ValueEdits } from './ValueEdits.tsx'

export function LayoutEditor({ column, editor }: { column: string; editor: Editor }): ReactNode {
  const { form, plan } = editor
  const { layout } = form
  const [open, setOpen] = useState<string | null>(null)
  const previewing = useEdits((state) => state.preview?.of === 'fix')
  const { columns } = useInfo()
  const saved = columns.find(({ name }) => name === column)?.saved
  const verdictsFor = (planned: Plan): ReactNode =>
    saved && isEmptyRecipe(planned.recipe) ? <SavedVerdicts saved={saved} /> : <PlanVerdicts plan={planned} />

  const folds = [
    {
      name: 'Crop and type',
      inUse: Boolean(form.skipBytes ?? form.asDtype ?? form.cast) || form.dims.some(({ takes }) => takes.length > 0),
      content: <MoreEdits editor={editor} />,
    },
    {
      name: 'Values',
      inUse: Boolean(form.scale ?? form.shift ?? form.round),
      content: <ValueEdits column={column} editor={editor} />,
    },
    {
      name: 'PyTorch',
      content: plan ? verdictsFor(plan) : <p className="muted">The layout does not fit this row.</p>,
    },
    { name: 'Code', content: <RecipeCode column={column} /> },
    ...(columns.length > 1 ? [{ name: 'Other columns', content: <LikeColumns column={column} /> }] : []),
  ]

  return (
    <>
      {saved && <SavedTensor saved={saved} />}
      {plan && <Orders plan={plan} layout={layout} isCopy={saved && !verdictsOf(saved).contiguous} />}
      <Reinterpret editor={editor} />
      <Reorder editor={editor} />
      {previewing && (
        <Notice tone="info">The picture is a preview, and these are your own edits. Changing them ends it.</Notice>
      )}
      {form.varies && layout.shape.length > 1 && plan?.recipe.as?.sizes && !sizesOf(form).includes(-1) && (
        <Notice tone="info">
          These sizes apply to every row, and this column's shapes may vary. A size of -1 takes whatever is left.
        </Notice>
      )}
      <div className={styles.folds}>
        {folds.map(({ name, inUse }) => (
          <button
            key={name}
            className="quiet"
            aria-expanded={name === open}
            data-in-use={inUse || undefined}
            onClick={() => setOpen(name === open ? null : name)}
          >
            {name} <ChevronDown />
          </button>
        ))}
      </div>
      {open && (
        <div key={open} className={styles.fold} role="group" aria-label={open} ref={reveal}>
          {folds.find(({ name }) => name === open)!.content}
        </div>
      )}
    </>
  )
}
