import type { ReactNode } from 'react'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { useDataset, useEdits, useFindings } from '../../state/hooks/dataset.ts'
import styles from './FindingBanner.module.css'

/** Says, above the picture, that it is drawn through a fix that has not been applied. */
export function PreviewBanner(): ReactNode {
  const { edits } = useDataset()
  const previewed = useFindings((state) => state.previewed)
  const preview = useEdits((state) => state.preview)
  if (!preview || preview !== previewed?.preview) return null
  return (
    <div className={styles.banner} role="status">
      <p>
        <strong>A preview: nothing has been changed</strong>
        <span>
          {preview.column} with <code>{recipeToFlags(previewed.fix).join(' ')}</code>
        </span>
      </p>
      <button onClick={() => edits.setPreview(null)}>End the preview</button>
    </div>
  )
}
