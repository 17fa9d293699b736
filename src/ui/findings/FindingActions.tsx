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
import type { Found } from './exhibits.ts'
import styles from './Findings.module.css'

/** What can be done about a finding. */
export function FindingActions({ dataset, column: { name: column }, finding }: Found): ReactNode {
  const app = useApp()
  const { applyFix } = useDataset().findings
  const report = useScan(({ result }) => result!.report)
  const isOverview = useOverview(({ isOpen }) => isOpen)
  const fix = useMemo(() => fixOf(report, dataset, column, finding), [report, dataset, column, finding])
  const unmended = useMemo(() => unmendedRows(finding), [finding])
  const { kind, title, rows, normalisation } = finding
  const showRows = (found: number[]): void =>
    void goTo(app, { dataset: dataset.name, column, row: found[0], only: { label: title, rows: found } })
  return (
    <div className={styles.actions}>
      {fix && (
        <button title="The file itself is unchanged. Export writes a new one" onClick={() => applyFix(fix)}>
          <Wrench />
          {isProblem(finding) ? 'Apply the fix' : kind === 'shape-missing' ? 'Apply this shape' : 'Apply this change'}
        </button>
      )}
      {rows && (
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
