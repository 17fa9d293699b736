import { type ReactNode, useState } from 'react'
import { formatCount } from '../../core/text/format.ts'
import { goTo } from '../../state/app/go-to.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Evidence } from '../findings/Evidence.tsx'
import type { Found } from '../findings/exhibits.ts'
import { FindingActions } from '../findings/FindingActions.tsx'
import { FindingIcon } from '../findings/FindingIcon.tsx'
import { FindingMessage } from '../findings/FindingMessage.tsx'
import { labelOf } from '../findings/names.ts'
import styles from './Overview.module.css'
import { Part } from './Part.tsx'

const PAGE = 6
/** A finding that has the page's width to itself gets larger pictures. */
const PICTURE_SIZES = { alone: 144, several: 96 }

export function FindingList({ title, found }: { title: string; found: Found[] }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const size = PICTURE_SIZES[found.length === 1 ? 'alone' : 'several']
  return (
    <Part title={title} count={found.length}>
      <ul className={styles.findings}>
        {found.slice(0, limit).map((one, index) => (
          <WideCard key={`${one.dataset.name} ${one.column.name} ${index}`} found={one} size={size} />
        ))}
      </ul>
      {found.length > limit && (
        <button className={styles.more} onClick={() => setLimit(limit * 4)}>
          Show more ({formatCount(found.length - limit)} left)
        </button>
      )}
    </Part>
  )
}

function WideCard({ found, size }: { found: Found; size: number }): ReactNode {
  const app = useApp()
  const { members } = useDataset().scan
  const { dataset, column, finding } = found
  const place = { dataset: dataset.name, column: column.name, row: finding.rows?.[0] }
  return (
    <li className={`${styles.card} ${styles.finding}`}>
      <div className={styles.told}>
        <h3>
          <FindingIcon finding={finding} />
          {finding.title}
        </h3>
        <button className={styles.link} onClick={() => void goTo(app, place)}>
          {column.name}
          {members.length > 1 && ` in ${labelOf(dataset.name, members)}`}
        </button>
        <FindingMessage {...found} />
        <FindingActions {...found} />
      </div>
      <Evidence dataset={dataset.name} column={column.name} finding={finding} size={size} />
    </li>
  )
}
