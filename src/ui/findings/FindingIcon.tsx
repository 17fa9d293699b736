import { Image, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Finding, isProblem } from '../../core/doctor/finding.ts'
import styles from './Findings.module.css'

export function FindingIcon({ finding }: { finding: Finding }): ReactNode {
  const Icon = isProblem(finding) ? TriangleAlert : finding.kind === 'shape-missing' ? Image : Info
  return <Icon className={styles.icon} data-problem={isProblem(finding)} />
}
