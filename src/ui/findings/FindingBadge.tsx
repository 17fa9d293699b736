import type { ReactNode } from 'react'
import { type Finding, isProblem } from '../../core/doctor/finding.ts'
import { useReport } from '../../state/hooks/dataset.ts'
import { FindingIcon } from './FindingIcon.tsx'
import styles from './Findings.module.css'

/** Marks a column that, after its edits, has a problem or pictures to be seen. */
export function FindingBadge({ column }: { column: string }): ReactNode {
  return <Badge findings={useReport(column)?.findings ?? []} />
}

export function Badge({ findings }: { findings: Finding[] }): ReactNode {
  const open = findings.find((finding) => isProblem(finding) || finding.kind === 'shape-missing')
  if (!open) return null
  return (
    <span className={styles.badge} title={open.title}>
      <FindingIcon finding={open} />
      <span className="visually-hidden">{open.title}</span>
    </span>
  )
}
