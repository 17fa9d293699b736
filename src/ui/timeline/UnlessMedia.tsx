import { type ReactNode, useEffect } from 'react'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import { EmptyStage } from '../viewer/Stage.tsx'

interface UnlessMediaProps {
  shown: Shown
  /** Whether the view draws the values, and does not merely list them. */
  draws: boolean
  children: ReactNode
}

/** A message in place of a view, where the cell is a file of sound or video: a plot of its bytes would pass for its samples. */
export function UnlessMedia({ shown: { column, row, rules, recipe }, draws, children }: UnlessMediaProps): ReactNode {
  const { info, display, selection } = useDataset()
  const isBytes = info.columns.find(({ name }) => name === column)?.cells === 'bytes'
  const asks = draws && isBytes && isEmptyRecipe(recipe) && rules.length === 0
  const { answer, error } = useCall('mediaIn', asks ? { column, row } : null)
  const media = asks ? answer?.media : null
  useEffect(() => {
    if (media) selection.nothingToDraw()
  }, [selection, media])
  if (media === null || error) return children
  return (
    <EmptyStage>
      {media && (
        <>
          <h2>
            Row {formatCount(row)} holds {media.kind}
          </h2>
          <p>The cell is a whole {media.format} file, which Stridescope does not decode.</p>
          <button style={{ marginTop: 12 }} onClick={() => display.setView('numbers')}>
            List its bytes
          </button>
        </>
      )}
    </EmptyStage>
  )
}
