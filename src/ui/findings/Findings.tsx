import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import type { ColumnReport } from '../../jobs/scan/check.ts'
import { useFindings, useInfo, useSelection } from '../../state/hooks/dataset.ts'
import { ReadFailure } from '../common/ReadFailure.tsx'
import { Section } from '../common/Section.tsx'
import { Candidates } from './Candidates.tsx'
import { FindingCard } from './FindingCard.tsx'
import styles from './Findings.module.css'

/** What the doctor makes of the selected column. */
export function Findings(): ReactNode {
  const column = useSelection((state) => state.column)
  const outcome = useFindings(({ outcomes }) => (column === null ? undefined : outcomes.get(column)))
  if (column === null) return null
  return (
    <Section title="Findings">
      {!outcome && <p className="muted">Looking at the values…</p>}
      {outcome && ('error' in outcome ? <ReadFailure>{outcome.error}</ReadFailure> : <Report {...outcome} />)}
    </Section>
  )
}

function Report({ report }: { report: ColumnReport }): ReactNode {
  const { name, layout, findings, candidates, rowsRead } = report
  const { rows } = useInfo()
  const isSound = candidates.length === 0 && findings.every(({ kind }) => kind === 'normalised')
  return (
    <>
      <ul className={styles.cards}>
        {isSound && (
          <li className={styles.card}>
            <h3>
              <CircleCheck className={styles.sound} />
              No problem found
            </h3>
            <p>
              {layout ? `The values fit ${formatShape(layout.shape, layout.dimNames)}.` : 'The values show no picture.'}
            </p>
          </li>
        )}
        {findings.map((finding) => (
          <FindingCard key={finding.kind} column={name} finding={finding} />
        ))}
        {candidates.length > 0 && <Candidates column={name} diagnosis={report} />}
      </ul>
      <p className={styles.coverage}>
        {rowsRead < rows ? `Checked ${formatCount(rowsRead)} of ${plural(rows, 'row')}.` : 'Checked every row.'}
      </p>
    </>
  )
}
