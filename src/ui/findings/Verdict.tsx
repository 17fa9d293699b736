import { CircleCheck, CircleDashed, CircleSlash, LoaderCircle, TriangleAlert } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { type Verdict as Judgement, verdictOf } from '../../jobs/scan/verdict.ts'
import { useScan } from '../../state/hooks/dataset.ts'
import { ReadFailure } from '../common/ReadFailure.tsx'
import styles from './Findings.module.css'

const ICONS = {
  problems: TriangleAlert,
  sound: CircleCheck,
  partial: CircleDashed,
  nothing: CircleSlash,
  waiting: LoaderCircle,
}

const WORK = { glimpse: 'Looking at the values…', sample: 'Reading a sample…', whole: 'Checking every row…' }

/** Null until there is one of the data as it now is. */
export function useVerdict(): Judgement | null {
  const report = useScan(({ result, isStale }) => (isStale ? undefined : result?.report))
  return useMemo(() => (report ? verdictOf(report) : null), [report])
}

/** What was found in the whole collection, and how much of it was read. */
export function Verdict(): ReactNode {
  const verdict = useVerdict()
  const { work, isStale, error } = useScan()
  if (error) return <ReadFailure>{error}</ReadFailure>
  const waiting = isStale ? 'Checking again, after the edit…' : WORK[work ?? 'glimpse']
  // Until more is read, "nothing to check" would be said too soon.
  const shown = work && verdict?.tone === 'nothing' ? null : verdict
  const tone = shown?.tone ?? 'waiting'
  const Icon = ICONS[tone]
  return (
    <p className={styles.verdict} data-tone={tone} role="status">
      <Icon />
      <span>
        {shown?.text ?? waiting} {shown && work && tone !== 'sound' && <span className="muted">{waiting}</span>}
      </span>
    </p>
  )
}
