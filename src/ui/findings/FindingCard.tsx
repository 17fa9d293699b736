import type { ReactNode } from 'react'
import { Evidence } from './Evidence.tsx'
import type { Found } from './exhibits.ts'
import { FindingActions } from './FindingActions.tsx'
import { FindingIcon } from './FindingIcon.tsx'
import { FindingMessage } from './FindingMessage.tsx'
import styles from './Findings.module.css'

const PICTURE_SIZE = 80

/** For the side panel. */
export function FindingCard(found: Found): ReactNode {
  const { dataset, column, finding } = found
  return (
    <li className={styles.card}>
      <h3>
        <FindingIcon finding={finding} />
        {finding.title}
      </h3>
      <Evidence dataset={dataset.name} column={column.name} finding={finding} size={PICTURE_SIZE} />
      <FindingMessage {...found} />
      <FindingActions {...found} />
    </li>
  )
}
