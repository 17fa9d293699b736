import type { ReactNode } from 'react'
import { formatCount, plural } from '../../core/text/format.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { type Found, mayBeMore } from './exhibits.ts'
import { reworded } from './names.ts'

/** What was seen. Rows that a sample found are not given out as all of them. */
export function FindingMessage(found: Found): ReactNode {
  const { members } = useDataset().scan
  const { dataset, column, finding } = found
  return (
    <p className="muted">
      {reworded(finding.message, members)}
      {mayBeMore(found) &&
        ` There may be more: ${formatCount(column.rowsRead)} of ${plural(dataset.rows, 'row')} were read.`}
    </p>
  )
}
