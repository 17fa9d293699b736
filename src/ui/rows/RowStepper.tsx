import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { messageOf } from '../../core/errors.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { parseRow } from '../../state/dataset/selection.ts'
import { useDataset, useIsFiltered, useListedRows, useSelection } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import styles from './Rows.module.css'

const group = 'Rows and columns'
const PAGE_ROWS = 10

export function RowStepper(): ReactNode {
  const { info, selection, rowOrder, showMessage } = useDataset()
  const { rows } = info
  const { stepRow } = rowOrder
  const row = useSelection((state) => state.row)
  const { count, position } = useListedRows()
  const isFiltered = useIsFiltered()
  const input = useRef<HTMLInputElement>(null)

  useShortcut({ keys: ['ArrowDown', 'j'], label: 'Next row', group }, () => stepRow(1))
  useShortcut({ keys: ['ArrowUp', 'k'], label: 'Previous row', group }, () => stepRow(-1))
  useShortcut({ keys: ['PageDown', 'PageUp'], label: `${PAGE_ROWS} rows on or back`, group }, (key) =>
    stepRow(key === 'PageDown' ? PAGE_ROWS : -PAGE_ROWS),
  )
  useShortcut({ keys: ['Home', 'End'], label: 'First or last row', group }, (key) =>
    stepRow(key === 'End' ? Infinity : -Infinity),
  )
  useShortcut({ keys: ['g'], label: 'Go to a row', group }, () => input.current?.focus())

  const go = (typed: string): void => {
    if (typed.trim() === '') return
    try {
      selection.select({ row: parseRow(typed, rows) })
      showMessage(null)
    } catch (error) {
      showMessage({ title: 'Cannot go to that row', text: messageOf(error) })
    }
  }

  return (
    <div className={styles.stepper}>
      <IconButton Icon={ChevronLeft} label="Previous row" disabled={position <= 0} onClick={() => stepRow(-1)} />
      <Field
        ref={input}
        className="mono"
        label="Go to row"
        title="Go to a row (g). -1 is the last"
        style={{ width: `${Math.max(String(rows).length, 3) + 3}ch` }}
        disabled={rows === 0}
        value={String(row)}
        onCommit={go}
        onKeyDown={({ key, currentTarget }) => {
          // Gives the keys back to the page.
          if (key === 'Enter') currentTarget.blur()
          if (key === 'ArrowDown' || key === 'ArrowUp') stepRow(key === 'ArrowDown' ? 1 : -1)
        }}
      />
      <IconButton Icon={ChevronRight} label="Next row" disabled={position >= count - 1} onClick={() => stepRow(1)} />
      <span className="muted" role="status">
        {isFiltered && `${formatCount(count)} of `}
        {plural(rows, 'row')}
      </span>
      {position < 0 && count > 0 && (
        <span className={styles.outside} role="status">
          Row {formatCount(row)} is outside the filter
        </span>
      )}
    </div>
  )
}
