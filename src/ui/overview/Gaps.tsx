import type { ReactNode } from 'react'
import { formatCount } from '../../core/text/format.ts'
import type { ScanReport } from '../../jobs/scan/report.ts'
import styles from './Overview.module.css'
import { Part } from './Part.tsx'

const MOST_LISTED = 12

/** What could not be read, or is missing. */
export function Gaps({ report: { datasets } }: { report: ScanReport }): ReactNode {
  const gaps = datasets.flatMap(({ name, error, warnings, badColumns }) => [
    ...[...(error ? [error] : []), ...warnings].map((text) => ({ subject: name, text })),
    ...badColumns.map((bad) => ({
      subject: datasets.length > 1 ? `${bad.name} of ${name}` : bad.name,
      text: bad.error,
    })),
  ])
  return (
    <Part title="Not read" count={gaps.length}>
      <ul className={`${styles.card} ${styles.gaps}`}>
        {gaps.slice(0, MOST_LISTED).map(({ subject, text }, index) => (
          <li key={index}>
            <b>{subject}</b> {text}
          </li>
        ))}
        {gaps.length > MOST_LISTED && <li className="muted">And {formatCount(gaps.length - MOST_LISTED)} more.</li>}
      </ul>
    </Part>
  )
}
