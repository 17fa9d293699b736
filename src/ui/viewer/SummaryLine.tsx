import type { ReactNode } from 'react'
import { shortNumber } from '../../core/render/exact.ts'
import { ROLE_LABELS } from '../../core/render/roles.ts'
import type { Summary } from '../../core/render/statistics.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import { DTYPES } from '../../core/tensor/dtype.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useRoles } from '../../state/hooks/dataset.ts'
import styles from './Viewer.module.css'

/** Until `current`, the summary is of what was shown before; it is kept, hidden, so that the line does not jump. */
export function SummaryLine({
  shown: { plan },
  summary,
  current,
}: {
  shown: Shown
  summary?: Summary
  current: boolean
}): ReactNode {
  const { roles, guessed } = useRoles()
  const { dtype } = plan.output
  const counts = summary && { NaN: summary.nan, inf: summary.infinite, null: summary.nulls, 'no data': summary.noData }
  return (
    <div className={styles.summary}>
      <p role="group" aria-label="Summary">
        <b>{dtype}</b> <b>{formatShape(plan.logical.shape, plan.logicalNames)}</b>{' '}
        <span className={styles.measured} data-current={current}>
          {summary && summary.finite > 0 && (
            <>
              <span>
                {shortNumber(summary.min)} to {shortNumber(summary.max)}
              </span>{' '}
              <span>mean {shortNumber(summary.mean)}</span>
            </>
          )}
          {Object.entries(counts ?? {})
            .filter(([name, count]) => count > 0 || (name === 'NaN' && DTYPES[dtype].kind === 'float'))
            .map(([name, count]) => (
              <span key={name} data-odd={count > 0 && name !== 'no data'}>
                {` ${formatCount(count)} ${name}`}
              </span>
            ))}
        </span>
      </p>
      {guessed && (
        <span
          className={styles.guess}
          title="No names say which dimension is which, so the sizes decided. Change a role under Layout."
        >
          Roles guessed: {roles.map((role) => ROLE_LABELS[role]).join(', ')}
        </span>
      )}
    </div>
  )
}
