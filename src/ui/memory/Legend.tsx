import type { ReactNode } from 'react'
import { identity } from '../../core/tensor/permutation.ts'
import styles from './memory.module.css'
import type { Palette } from './palette.ts'

const MAX_LISTED = 4
const STOPS = 10

interface LegendProps {
  size: number
  palette: Palette
  /** As `skippedCount` gives it. */
  skipped: number | null
}

export function Legend({ size, palette, skipped }: LegendProps): ReactNode {
  const stops = identity(Math.min(size, STOPS)).map((stop, _, all) =>
    palette(Math.round((stop * (size - 1)) / Math.max(1, all.length - 1))),
  )
  return (
    <div className={styles.legend}>
      {size <= MAX_LISTED ? (
        stops.map((colour, index) => (
          <span key={index}>
            <i style={{ background: colour }} /> {index}
          </span>
        ))
      ) : (
        <span>
          0 <i style={{ width: 48, background: `linear-gradient(90deg, ${stops.join()})` }} /> {size - 1}
        </span>
      )}
      {skipped !== 0 && (
        <span>
          <i className={styles.skipped} /> skipped
        </span>
      )}
      {skipped === null && (
        <span>
          <i className={styles.repeated} /> repeated
        </span>
      )}
    </div>
  )
}
