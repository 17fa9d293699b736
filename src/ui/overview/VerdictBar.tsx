import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { plural } from '../../core/text/format.ts'
import { columnEditsOf } from '../../state/dataset/edited.ts'
import { useDataset, useEdits, useScan } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { CheckButton } from '../findings/CheckButton.tsx'
import { Verdict } from '../findings/Verdict.tsx'
import styles from './Overview.module.css'

export function VerdictBar(): ReactNode {
  const { undo, redo } = useDataset().edits
  const edited = useEdits((state) => columnEditsOf(state).length)
  const canUndo = useEdits(({ past }) => past.length > 0)
  const isWhole = useScan(({ result }) =>
    result?.report.datasets.every(
      ({ rows, columns, columnNames }) =>
        rows === 0 || (columns.length === columnNames.length && columns.every(({ rowsRead }) => rowsRead === rows)),
    ),
  )
  useShortcut({ keys: ['Mod+z'], label: 'Undo an edit', group: 'Layout' }, undo)
  useShortcut({ keys: ['Mod+Shift+z', 'Mod+y'], label: 'Redo an edit', group: 'Layout' }, redo)
  return (
    <div className={styles.bar}>
      <Verdict />
      <div className={styles.actions}>
        {edited > 0 && <span className="muted">After your edits of {plural(edited, 'column')}</span>}
        {canUndo && (
          <button onClick={undo}>
            <Undo2 /> Undo
          </button>
        )}
        <CheckButton isPrimary={isWhole === false} />
      </div>
    </div>
  )
}
