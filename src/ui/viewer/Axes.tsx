import { max, ticks } from 'd3-array'
import type { CSSProperties, ReactNode } from 'react'
import { shortNumber } from '../../core/render/exact.ts'
import styles from './Axes.module.css'
import type { Viewport } from './use-viewport.ts'

export interface Axis {
  title: string
  /** `at` is in CSS pixels from the stage's left or top. */
  ticks: { at: number; text: string }[]
}

/** Whole indices, each at the middle of its element. */
export function indexAxis(title: string, { scene, box, frame }: Viewport, side: 'width' | 'height'): Axis {
  const [start, cell] = [side === 'width' ? box.left : box.top, box[side] / scene[side]]
  const [first, last] = [-start / cell - 0.5, (frame[side] - start) / cell - 0.5]
  const indices = ticks(first, last, frame[side] / (side === 'width' ? 90 : 40)).filter(Number.isInteger)
  return { title, ticks: indices.map((index) => ({ at: start + (index + 0.5) * cell, text: shortNumber(index + 0) })) }
}

export function Axes({ x, y, children }: { x: Axis; y: Axis; children: ReactNode }): ReactNode {
  const labels = (axis: Axis, side: 'left' | 'top'): ReactNode =>
    axis.ticks.map(({ at, text }, key) => (
      <span key={key} style={{ [side]: at }}>
        {text}
      </span>
    ))
  return (
    <div
      className={styles.axes}
      style={{ '--tick-length': max(y.ticks, ({ text }) => text.length) ?? 0 } as CSSProperties}
    >
      <div className={styles.yTitle} data-title>
        {y.title}
      </div>
      <div className={styles.y} aria-hidden>
        {labels(y, 'top')}
      </div>
      <div className={styles.inside}>{children}</div>
      <div className={styles.x} aria-hidden>
        {labels(x, 'left')}
      </div>
      <div className={styles.xTitle} data-title>
        {x.title}
      </div>
    </div>
  )
}
