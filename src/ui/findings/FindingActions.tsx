import { Contrast, ListFilter, Wrench } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { isProblem, type Normalisation } from '../../core/doctor/finding.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { fixOf } from '../../jobs/scan/repairs.ts'
import { goTo } from '../../state/app/go-to.ts'
import { unmendedRows } from '../../state/dataset/repair.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset, useLook, useOverview, useScan } from '../../state/hooks/dataset.ts'
import { LeaveOutButton } from '../repair/LeaveOutButton.tsx'
import { type Found, mayBeMore } from './exhibits.ts'
import styles from './Findings.module.css'

function fixLabel(found: Found): string {
  const { finding } = found
  if (!isProblem(finding)) return finding.kind === 'shape-missing' ? 'Apply this shape' : 'Apply this change'
  return mayBeMore(found) && !finding.fix
    ? `Fix the ${plural(finding.rows!.length, 'row')} found so far`
    : 'Apply the fix'
}

/** What can be done about a finding. */
export function FindingActions(found: Found): ReactNode {
  const { dataset, finding } = found
  const column = found.column.name
  const app = useApp()
  const { applyFix } = useDataset().findings
  const report = useScan(({ result }) => result!.report)
  const isOverview = useOverview(({ isOpen }) => isOpen)
  const fix = useMemo(() => fixOf(report, dataset, column, finding), [report, dataset, column, finding])
  const unmended = useMemo(() => unmendedRows(finding, dataset.rows), [finding, dataset])
  const { title, rows, normalisation } = finding
  const showRows = (listed: number[]): void =>
    void goTo(app, { dataset: dataset.name, column, row: listed[0], only: { label: title, rows: listed } })
  return (
    <div className={styles.actions}>
      {fix && (
        <button title="The file itself is unchanged. Export writes a new one" onClick={() => applyFix(fix)}>
          <Wrench />
          {fixLabel(found)}
        </button>
      )}
      {rows && dataset.rows > 1 && (
        <button onClick={() => showRows(rows)}>
          <ListFilter />
          Show {rows.length === 1 ? `row ${formatCount(rows[0])}` : `these ${plural(rows.length, 'row')}`}
        </button>
      )}
      <LeaveOutButton dataset={dataset.name} rows={unmended} />
      {normalisation && !isOverview && <UndoNormalisation column={column} normalisation={normalisation} />}
    </div>
  )
}

function UndoNormalisation({ column, normalisation }: { column: string; normalisation: Normalisation }): ReactNode {
  const { setLook } = useDataset().display
  const isUndone = useLook(column).range === 'typed'
  return (
    <button
      aria-pressed={isUndone}
      title="Changes only how the values are drawn"
      onClick={() => setLook(column, isUndone ? { range: 'auto' } : { range: 'typed', ...normalisation })}
    >
      <Contrast />
      Show the original colours
    </button>
  )
}
