import { Ban, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { countRows, type RowRanges, subtract } from '../../core/recipe/ranges.ts'
import { plural } from '../../core/text/format.ts'
import { leftOutOf, setLeftOut } from '../../state/dataset/left-out.ts'
import { useDataset, useEdits } from '../../state/hooks/dataset.ts'

interface LeaveOutProps {
  /** A member's name. */
  dataset: string
  rows: RowRanges
  /** Where the text beside it counts the rows. */
  isBrief?: boolean
}

/** Leaves rows out of exports, or takes them back in. */
export function LeaveOutButton({ dataset, rows, isBrief }: LeaveOutProps): ReactNode {
  const { edits } = useDataset()
  const isOut = useEdits((state) => subtract(rows, leftOutOf(state, dataset)).length === 0)
  if (rows.length === 0) return null
  const verb = isOut ? 'Keep' : 'Leave out'
  const label = `${verb} ${plural(countRows(rows), 'row')}`
  return (
    <button
      aria-label={label}
      title={
        isOut ? 'They are left out of exports. Take them back in' : 'Exports will go without them, in every column'
      }
      onClick={() => setLeftOut(edits, dataset, rows, !isOut)}
    >
      {isOut ? <Undo2 /> : <Ban />} {isBrief ? verb : label}
    </button>
  )
}
