import { CircleHelp } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeDoubt, type Diagnosis } from '../../core/doctor/finding.ts'
import { formatShape } from '../../core/text/format.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { ExhibitButton } from './Evidence.tsx'
import styles from './Findings.module.css'

const PICTURE_SIZE = 80

export function Candidates({ column, diagnosis }: { column: string; diagnosis: Diagnosis }): ReactNode {
  const { source, findings } = useDataset()
  return (
    <li className={styles.card}>
      <h3>
        <CircleHelp className={styles.icon} />
        Possible layouts
      </h3>
      <p>{describeDoubt(diagnosis)}</p>
      <ol className={styles.pictures}>
        {diagnosis.candidates.map(({ layout, row, recipe }) => {
          const caption = formatShape(layout.shape).replaceAll(' ', '')
          const exhibit = { caption, dataset: source.member.name, column, row, recipe }
          return (
            <li key={JSON.stringify(recipe)} className={styles.candidate}>
              <ExhibitButton exhibit={exhibit} size={PICTURE_SIZE} fitsAll />
              <button onClick={() => findings.applyRecipe(column, recipe)}>Apply</button>
            </li>
          )
        })}
      </ol>
    </li>
  )
}
