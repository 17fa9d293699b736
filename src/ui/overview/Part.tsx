import type { ReactNode } from 'react'
import { formatCount } from '../../core/text/format.ts'
import styles from './Overview.module.css'

/** A titled part of the Overview. With nothing to count, it is left out. */
export function Part({ title, count, children }: { title: string; count: number; children: ReactNode }): ReactNode {
  if (count === 0) return null
  return (
    <section className={styles.part} aria-label={title}>
      <h2 className="caps">
        {title} <span>{formatCount(count)}</span>
      </h2>
      {children}
    </section>
  )
}
