import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Example } from '../../core/doctor/finding.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { useDataset, useIsApplied, useIsPreviewed } from '../../state/hooks/dataset.ts'
import { Thumbnail } from '../viewer/Thumbnail.tsx'
import styles from './Findings.module.css'

const THUMBNAIL_SIZE = 80

interface ChoiceProps {
  column: string
  example: Example
  /** What to preview on every row; without it, the example is previewed on its own row. */
  recipe: Recipe | null
  children: ReactNode
}

/** A row drawn with one layout. A click shows that layout in the viewer, and changes nothing. */
export function Choice({ column, example, recipe, children }: ChoiceProps): ReactNode {
  const { findings, edits } = useDataset()
  const isPreviewed = useIsPreviewed(column, recipe ?? example.recipe)
  const show = (): void =>
    recipe ? findings.previewFix(column, recipe) : findings.previewFix(column, example.recipe, example.row)
  return (
    <button
      className={styles.choice}
      aria-pressed={isPreviewed}
      title={isPreviewed ? 'End the preview' : 'Preview in the viewer'}
      onClick={() => (isPreviewed ? edits.setPreview(null) : show())}
    >
      <Thumbnail column={column} row={example.row} recipe={example.recipe} size={THUMBNAIL_SIZE} />
      {children}
    </button>
  )
}

export function ApplyButton({ column, fix, label }: { column: string; fix: Recipe; label: string }): ReactNode {
  const { applyFix } = useDataset().findings
  if (!useIsApplied(column, fix)) return <button onClick={() => applyFix(column, fix)}>{label}</button>
  return (
    <p className={styles.applied} role="status" title="The file itself is unchanged. Export writes a new one">
      <Check /> Applied
    </p>
  )
}
