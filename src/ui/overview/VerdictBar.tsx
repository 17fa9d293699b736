import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { plural } from '../../core/text/format.ts'
import { columnEditsOf } from '../../state/dataset/edited.ts'
import { countLeftOut } from '../../state/dataset/left-out.ts'
import { useDataset, useEdits, useScan } from '../../state/hooks/dataset.ts'
import { CheckButton } from '../findings/CheckButton.tsx'
import { useVerdict, Verdict } from '../findings/Verdict.tsx'
import { RepairAllButton } from '../repair/RepairAllButton.tsx'
import styles from './Overview.module.css'

export function VerdictBar(): ReactNode {
  const { undo } = useDataset().edits
  const edited = useEdits((state) => columnEditsOf(state).length)
  const leftOut = useEdits(countLeftOut)
  const canUndo = useEdits(({ past }) => past.length > 0)
  const isWhole = useScan(({ result }) =>
    result?.report.datasets.every(
      ({ rows, columns, columnNames, isUncounted }) =>
        (rows === 0 && !isUncounted) ||
        (columns.length === columnNames.length && columns.every(({ rowsRead }) => rowsRead === rows)),
    ),
  )
  const hasProblems = useVerdict()?.tone === 'problems'
  return (
    <div className={styles.bar}>
      <Verdict />
      <div className={styles.actions}>
        {edited > 0 && <span className="muted">After your edits of {plural(edited, 'column')}</span>}
        {leftOut > 0 && <span className="muted">Exports leave out {plural(leftOut, 'row')}</span>}
        {canUndo && (
          <button onClick={undo}>
            <Undo2 /> Undo
          </button>
        )}
        {isWhole !== true && <CheckButton isPrimary={isWhole === false && !hasProblems} />}
        <RepairAllButton />
      </div>
    </div>
  )
}
