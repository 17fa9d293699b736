import { CircleHelp } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeDoubt, type Diagnosis } from '../../core/doctor/finding.ts'
import { formatShape } from '../../core/text/format.ts'
import { ApplyButton, Choice } from './Choice.tsx'
import styles from './Findings.module.css'

export function Candidates({ column, diagnosis }: { column: string; diagnosis: Diagnosis }): ReactNode {
  return (
    <li className={styles.card}>
      <h3>
        <CircleHelp className={styles.icon} />
        Possible layouts
      </h3>
      <p>{describeDoubt(diagnosis)}</p>
      <ol className={styles.pictures}>
        {diagnosis.candidates.map(({ layout, ...example }) => (
          <li key={layout.shape.join()} className={styles.candidate}>
            <Choice column={column} example={example} recipe={example.recipe}>
              <span className="mono">{formatShape(layout.shape).replaceAll(' ', '')}</span>
            </Choice>
            <ApplyButton column={column} fix={example.recipe} label="Apply" />
          </li>
        ))}
      </ol>
    </li>
  )
}
