import { type ReactNode, useState } from 'react'
import { formatProgress } from '../../core/text/progress.ts'
import type { Progress } from '../../formats/context.ts'
import styles from './ProgressBar.module.css'

interface ProgressBarProps {
  /** Null until the amount of work is known. */
  progress: Progress | null
  /** Shown until the progress brings its own. */
  label?: string
  onCancel?: () => void
}

export function ProgressBar({ progress, label = 'Working', onCancel }: ProgressBarProps): ReactNode {
  const [started] = useState(() => performance.now())
  const title = progress?.label ?? label
  const share = progress && progress.total > 0 ? Math.min(progress.done / progress.total, 1) : null
  return (
    <div className={styles.progress}>
      <div className={styles.text}>
        <span>{title}</span>
        {progress && <span className="muted">{describe(progress, started)}</span>}
      </div>
      <div
        className={styles.track}
        role="progressbar"
        aria-label={title}
        aria-valuenow={share === null ? undefined : Math.round(share * 100)}
      >
        <div style={share === null ? undefined : { width: `${share * 100}%` }} />
      </div>
      {onCancel && <button onClick={onCancel}>Cancel</button>}
    </div>
  )
}

function describe(progress: Progress, started: number): string {
  return formatProgress(progress, performance.now() - started)
}
