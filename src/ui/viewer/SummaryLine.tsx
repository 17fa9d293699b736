import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { numberWithin } from '../../core/render/exact.ts'
import type { Sought } from '../../core/render/find.ts'
import { ROLE_LABELS } from '../../core/render/roles.ts'
import type { Summary } from '../../core/render/statistics.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import { DTYPES } from '../../core/tensor/dtype.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset, useRoles } from '../../state/hooks/dataset.ts'
import styles from './Viewer.module.css'

const SOUGHT: Record<Sought, string> = {
  min: 'minimum',
  max: 'maximum',
  nan: 'NaN',
  infinite: 'infinity',
  nulls: 'null',
}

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
  const { finder } = useDataset()
  const found = useStore(finder, (state) => state.found)
  const number = (value: number): string => numberWithin(value, [summary!.min, summary!.max])
  const link = (sought: Sought, text: string): ReactNode => (
    <button
      title={`Go to the ${found?.sought === sought ? 'next ' : ''}${SOUGHT[sought]}`}
      onClick={() => void finder.findNext(sought)}
    >
      {text}
    </button>
  )
  const odd = (sought: 'nan' | 'infinite' | 'nulls', name: string): ReactNode =>
    summary![sought] > 0 && <span data-odd> {link(sought, `${formatCount(summary![sought])} ${name}`)}</span>
  return (
    <div className={styles.summary}>
      <p className="clip" role="group" aria-label="Summary">
        <b>{dtype}</b> <b>{formatShape(plan.logical.shape, plan.logicalNames)}</b>{' '}
        {summary && (
          <span className={styles.measured} data-current={current}>
            {summary.finite > 0 && (
              <>
                <span>
                  {link('min', number(summary.min))} to {link('max', number(summary.max))}
                </span>{' '}
                <span>mean {number(summary.mean)}</span>
              </>
            )}
            {odd('nan', 'NaN') || (DTYPES[dtype].kind === 'float' && <span> 0 NaN</span>)}
            {odd('infinite', 'inf')}
            {odd('nulls', 'null')}
            {summary.noData > 0 && <span> {formatCount(summary.noData)} no data</span>}
            {found && <b aria-live="polite">{` ${SOUGHT[found.sought]} at [${found.index.join(', ')}]`}</b>}
          </span>
        )}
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
