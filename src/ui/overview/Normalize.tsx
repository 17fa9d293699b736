import type { ReactNode } from 'react'
import { normalizeCall } from '../../core/stats/statistics.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import { labelOf } from '../findings/names.ts'
import styles from './ColumnCard.module.css'
import { type Entry, hasProblem } from './columns.ts'

/** Each channel's mean and deviation, as torchvision takes them. */
export function Normalize({ entry }: { entry: Entry }): ReactNode {
  const { members } = useDataset().scan
  const { dataset, read } = entry
  const call = read && read.sort !== 'mask' && normalizeCall(read.statistics)
  if (!call) return null
  const rows = `${read.rowsRead < dataset.rows ? `${formatCount(read.rowsRead)} of ` : 'all '}${plural(dataset.rows, 'row')}`
  return (
    <div className={styles.normalize}>
      <p>
        From {dataset.rows === 1 ? 'the one row' : rows}
        {members.length > 1 && ` of ${labelOf(dataset.name, members)}`}
        {call.isDivided && ', divided by 255 as ToTensor does'}.{' '}
        {hasProblem([entry]) && <span className={styles.fault}>Repair first: the problems are in these figures.</span>}
      </p>
      <div className="copyable">
        <code>
          {call.code.split(/(?=std=)/).map((part) => (
            <span key={part}>{part}</span>
          ))}
        </code>
        <CopyButton text={call.code} label="Copy the Normalize call" />
      </div>
    </div>
  )
}
