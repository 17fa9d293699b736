import type { ReactNode } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import { useIsApplied, useReport } from '../../state/hooks/dataset.ts'
import { FindingIcon } from './FindingIcon.tsx'
import styles from './Findings.module.css'

/** Marks a column that has a problem, or pictures to be seen, until its fix is applied. */
export function FindingBadge({ column }: { column: string }): ReactNode {
  const findings = useReport(column)?.findings ?? []
  const isFixed = useIsApplied(column, findings.find(({ fix }) => fix)?.fix ?? {})
  const open = findings.find((finding) => (finding.fix ? !isFixed : isProblem(finding)))
  if (!open) return null
  return (
    <span className={styles.badge} title={open.title}>
      <FindingIcon finding={open} />
      <span className="visually-hidden">{open.title}</span>
    </span>
  )
}
