import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { messageOf } from '../../core/errors.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { useInfo } from '../../state/dataset.ts'
import { showMessage } from '../../state/messages.ts'
import { stepRow, useIsFiltered, useListedRows } from '../../state/row-order.ts'
import { parseRow, select, useSelection } from '../../state/selection.ts'
import { useShortcut } from '../../state/shortcuts.ts'
import styles from './Rows.module.css'

const group = 'Rows and columns'
const PAGE_ROWS = 10

export function RowStepper(): ReactNode {
  const { rows } = useInfo()
  const row = useSelection((state) => state.row)
  const { count, position } = useListedRows()
  const isFiltered = useIsFiltered()
  const [typed, setTyped] = useState<string | null>(null)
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

  const go = (): void => {
    if (typed?.trim()) {
      try {
        select({ row: parseRow(typed, rows) })
        showMessage(null)
      } catch (error) {
        showMessage({ title: 'Cannot go to that row', text: messageOf(error) })
      }
    }
    setTyped(null)
  }

  return (
    <div className={styles.stepper}>
      <StepButton by={-1} label="Previous row" disabled={position <= 0} />
      <input
        ref={input}
        className="mono"
        aria-label="Go to row"
        title="Go to a row (g). -1 is the last"
        style={{ width: `${Math.max(String(rows).length, 3) + 3}ch` }}
        disabled={rows === 0}
        value={typed ?? row}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={go}
        onKeyDown={({ key, currentTarget }) => {
          // Leaving the field goes to the row, and gives the keys back to the page.
          if (key === 'Enter') currentTarget.blur()
          if (key === 'Escape') setTyped(null)
          if (key === 'ArrowDown' || key === 'ArrowUp') stepRow(key === 'ArrowDown' ? 1 : -1)
        }}
      />
      <StepButton by={1} label="Next row" disabled={position >= count - 1} />
      <span className="muted" role="status">
        {isFiltered && `${formatCount(count)} of `}
        {plural(rows, 'row')}
      </span>
    </div>
  )
}

function StepButton({ by, label, disabled }: { by: number; label: string; disabled: boolean }): ReactNode {
  return (
    <button className="quiet icon" aria-label={label} title={label} disabled={disabled} onClick={() => stepRow(by)}>
      {by < 0 ? <ChevronLeft /> : <ChevronRight />}
    </button>
  )
}
