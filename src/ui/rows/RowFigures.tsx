import { ChartNoAxesColumn } from 'lucide-react'
import { createContext, type ReactNode, use } from 'react'
import { formatFigure } from '../../core/stats/statistics.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import type { Figure } from '../../jobs/table/figures.ts'
import { useDataset, useOverview, useReport, useScan, useSelection } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { useShortcut } from '../common/shortcuts.ts'
import cell from './CellText.module.css'
import styles from './FigureStrip.module.css'
import { FigureStrip } from './FigureStrip.tsx'

/** That of `.bar`. */
export const STRIP_HEIGHT = 48

export function FiguresButton(): ReactNode {
  const { overview } = useDataset()
  const isOn = useOverview((state) => state.showsFigures)
  const toggle = (): void => overview.setState({ showsFigures: !isOn })
  useShortcut({ keys: ['f'], label: "Show or hide each row's figures", group: 'Rows and columns' }, toggle)
  return (
    <button
      className="quiet"
      aria-pressed={isOn}
      title="Each row's minimum, maximum, mean, deviation and NaN (f)"
      onClick={toggle}
    >
      <ChartNoAxesColumn /> Figures
    </button>
  )
}

/** The selected column's strip, above the table. */
export function StripBar(): ReactNode {
  const { source, selection, scan } = useDataset()
  const row = useSelection((state) => state.row)
  const column = useReport(useSelection((state) => state.column))
  const dataset = useScan(({ result }) => result?.report.datasets.find(({ name }) => name === source.member.name))
  const isChecking = useScan(({ work }) => work === 'whole')
  if (!column || !dataset) return <div className={styles.bar} />
  return (
    <div className={styles.bar}>
      <FigureStrip
        key={column.name}
        dataset={dataset}
        column={column}
        selected={row}
        onPick={(picked) => selection.select({ row: picked })}
      />
      {column.rowsRead < dataset.rows && (
        <button
          disabled={isChecking}
          title={`The strip shows ${formatCount(column.rowsRead)} of ${plural(dataset.rows, 'row')}`}
          onClick={() => void scan.checkEveryRow()}
        >
          Read the rest
        </button>
      )}
    </div>
  )
}

const Measured = createContext<{ byRow: Map<number, Record<Figure, number>>; error: string | null } | null>(null)

interface MeasuredRowsProps {
  column: string | null
  rows: number[]
  children: ReactNode
}

/** Measures the rows in view for the `FigureCell`s inside it. */
export function MeasuredRows({ column, rows, children }: MeasuredRowsProps): ReactNode {
  const { source, scan } = useDataset()
  const edits = useScan(({ result, changed }) => (column === null || changed.has(column) ? undefined : result?.edits))
  const request = column !== null && edits && { scan: scan.id, member: source.member.name, column, edits, rows }
  const { done, error } = useNewest('rowFigures', request ? { request } : null)
  const isCurrent = done?.request.column === column && JSON.stringify(done.request.edits) === JSON.stringify(edits)
  const byRow = new Map(isCurrent ? done.request.rows.map((row, index) => [row, done.answer[index]]) : [])
  return <Measured value={{ byRow, error }}>{children}</Measured>
}

export function FigureCell({ figure, row }: { figure: Figure; row: number }): ReactNode {
  const { byRow, error } = use(Measured)!
  const figures = byRow.get(row)
  if (!figures)
    return (
      <span className={cell.text} data-kind={error ? 'error' : 'loading'} title={error ?? undefined}>
        {error}
      </span>
    )
  const value = figures[figure]
  return (
    <span className={cell.text} data-kind={Number.isNaN(value) ? 'null' : 'number'} title={String(value)}>
      {Number.isNaN(value) ? 'null' : formatFigure(value, figure === 'std' ? 0 : figures.std)}
    </span>
  )
}
