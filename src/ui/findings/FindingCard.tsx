import type { ReactNode } from 'react'
import { Evidence } from './Evidence.tsx'
import type { Found } from './exhibits.ts'
import { FindingActions } from './FindingActions.tsx'
import { FindingIcon } from './FindingIcon.tsx'
import { FindingMessage } from './FindingMessage.tsx'
import styles from './Findings.module.css'

/** Two or three to a line of the panel, so that the finding's words and buttons stay in view. */
const PICTURE_SIZES = { two: 80, three: 56 }

/** For the side panel. */
export function FindingCard(found: Found): ReactNode {
  const { dataset, column, finding } = found
  const count = (finding.evidence ?? (finding.example ? [] : finding.rows))?.length ?? 0
  return (
    <li className={styles.card}>
      <h3>
        <FindingIcon finding={finding} />
        {finding.title}
      </h3>
      <Evidence
        dataset={dataset.name}
        column={column.name}
        finding={finding}
        size={PICTURE_SIZES[count > 2 ? 'three' : 'two']}
      />
      <FindingMessage {...found} />
      <FindingActions {...found} />
    </li>
  )
}
