import { type ReactNode, useMemo } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import type { ColumnOverview, DatasetReport } from '../../jobs/scan/report.ts'
import { goTo } from '../../state/app/go-to.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset, useScan, useSelection } from '../../state/hooks/dataset.ts'
import { Section } from '../common/Section.tsx'
import { RepairAllButton } from '../repair/RepairAllButton.tsx'
import { Candidates } from './Candidates.tsx'
import { allFound } from './exhibits.ts'
import { FindingCard } from './FindingCard.tsx'
import { FindingIcon } from './FindingIcon.tsx'
import styles from './Findings.module.css'
import { labelOf } from './names.ts'
import { Verdict } from './Verdict.tsx'

const LISTED_ELSEWHERE = 4

/** The verdict on the collection, the selected column's findings, and then the problems of all the rest. */
export function Findings(): ReactNode {
  const { source } = useDataset()
  const selected = useSelection((state) => state.column)
  const { result, isStale } = useScan()
  const dataset = result?.report.datasets.find(({ name }) => name === source.member.name)
  const column = dataset?.columns.find(({ name }) => name === selected)
  if (selected === null) return null
  return (
    <Section title="Findings" actions={<RepairAllButton />}>
      <Verdict />
      <div className={styles.cards} inert={isStale}>
        {dataset && column && <ColumnFindings dataset={dataset} column={column} />}
        <Elsewhere column={column} />
      </div>
    </Section>
  )
}

function ColumnFindings({ dataset, column }: { dataset: DatasetReport; column: ColumnOverview }): ReactNode {
  const { name, layout, findings, candidates, rowsRead, blankRows } = column
  const isPlain = candidates.length === 0 && findings.length === 0 && rowsRead > blankRows
  if (isPlain)
    return (
      <p className={styles.remark}>
        {layout ? `The values fit ${formatShape(layout.shape, layout.dimNames)}.` : 'The values show no picture.'}
      </p>
    )
  return (
    <ul className={styles.cards}>
      {findings.map((finding, index) => (
        <FindingCard key={`${name} ${index}`} dataset={dataset} column={column} finding={finding} />
      ))}
      {candidates.length > 0 && <Candidates column={name} diagnosis={column} />}
    </ul>
  )
}

/** The problems of other columns and splits. */
function Elsewhere({ column: shown }: { column?: ColumnOverview }): ReactNode {
  const app = useApp()
  const { scan, overview } = useDataset()
  const report = useScan(({ result }) => result?.report)
  const problems = useMemo(() => (report ? allFound(report).filter(({ finding }) => isProblem(finding)) : []), [report])
  const others = problems.filter(({ column }) => column !== shown)
  if (others.length === 0) return null
  return (
    <ul className={styles.elsewhere} aria-label="Problems elsewhere">
      {others.slice(0, LISTED_ELSEWHERE).map(({ dataset, column, finding }, index) => (
        <li key={index}>
          <button
            className="quiet"
            title={finding.message}
            onClick={() => void goTo(app, { dataset: dataset.name, column: column.name, row: finding.rows?.[0] })}
          >
            <FindingIcon finding={finding} />
            <span>
              {finding.title}
              <small className="muted">
                {column.name}
                {scan.members.length > 1 && ` · ${labelOf(dataset.name, scan.members)}`}
                {finding.rows &&
                  dataset.rows > 1 &&
                  ` · ${finding.rows.length === 1 ? `row ${formatCount(finding.rows[0])}` : plural(finding.rows.length, 'row')}`}
              </small>
            </span>
          </button>
        </li>
      ))}
      {others.length > LISTED_ELSEWHERE && (
        <li>
          <button className="quiet" onClick={() => overview.setState({ isOpen: true })}>
            See {formatCount(others.length - LISTED_ELSEWHERE)} more
          </button>
        </li>
      )}
    </ul>
  )
}
