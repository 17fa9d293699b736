import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react'
import type { Distribution } from '../../core/render/distribution.ts'
import { numberWithin } from '../../core/render/exact.ts'
import { type Range, shareOf } from '../../core/render/look.ts'
import { barsPath } from '../common/bars-path.ts'
import { clamp } from '../common/clamp.ts'
import { CHANNEL_COLOURS } from '../memory/palette.ts'
import styles from './DisplayPanel.module.css'
import { ARROW_STEPS } from './Stage.tsx'

const KEY_STEPS = 100

interface HistogramProps {
  distribution: Distribution
  range: Range
  /** A CSS background for the bar between the handles. */
  ramp: string
  whole: boolean
  onChange: (range: Range) => void
}

/** Either end of the range can be dragged, and so can what lies between them. */
export function Histogram({
  distribution: { domain, counts },
  range,
  ramp,
  whole,
  onChange,
}: HistogramProps): ReactNode {
  const half = domain[1] / 2 - domain[0] / 2
  const valueAt = (share: number): number => {
    const value = domain[0] * (1 - share) + domain[1] * share
    if (whole) return Math.round(value)
    // As many digits as a step of the mouse can tell apart.
    const digits = Math.ceil(Math.log10(Math.abs(value) / half || 1)) + 3
    return Number(value.toPrecision(clamp(digits, 1, 17)))
  }
  const shares = range.map((end) => clamp(shareOf(end, domain), 0, 1))
  const propose = (next: number[]): void => {
    if (next[0] < next[1]) onChange(next as Range)
  }
  const moveEnd = (end: number, share: number): void => propose(range.with(end, valueAt(clamp(share, 0, 1))))

  const drag = useRef<{ end: number | null; from: number; shares: number[] } | null>(null)
  const onPointer = (event: PointerEvent): void => {
    const { left, width } = event.currentTarget.getBoundingClientRect()
    const share = (event.clientX - left) / width
    if (event.type === 'pointerdown') {
      event.currentTarget.setPointerCapture(event.pointerId)
      const end = share < (shares[0] + shares[1]) / 2 ? 0 : 1
      const movable = shares[1] - shares[0] < 1 && share > shares[0] && share < shares[1]
      drag.current = { end: movable && Math.abs(share - shares[end]) * width > 10 ? null : end, from: share, shares }
    }
    const held = drag.current
    if (!held) return
    if (held.end !== null) return moveEnd(held.end, share)
    const shift = clamp(share - held.from, -held.shares[0], 1 - held.shares[1])
    if (shift !== 0) propose(held.shares.map((start) => valueAt(start + shift)))
  }
  const onKeyDown = (end: number, event: KeyboardEvent): void => {
    const step = ARROW_STEPS[event.key]
    if (!step) return
    event.preventDefault()
    moveEnd(end, shares[end] + (step.x - step.y) * Math.max(1 / KEY_STEPS, whole ? 0.5 / half : 0))
  }

  const most = Math.max(1, ...counts.flat())
  const [start, rest] = [`${shares[0] * 100}%`, `${100 - shares[1] * 100}%`]
  return (
    <div
      className={styles.histogram}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onLostPointerCapture={() => (drag.current = null)}
    >
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
        {counts.map((channel, index) => (
          <path
            key={index}
            d={barsPath(channel, most)}
            fill={counts.length > 1 ? CHANNEL_COLOURS[index] : 'currentColor'}
          />
        ))}
      </svg>
      <div className={styles.outside} style={{ left: 0, width: start }} />
      <div className={styles.outside} style={{ right: 0, width: rest }} />
      <div className={styles.ramp} style={{ left: start, right: rest, background: ramp }} />
      {['Low', 'High'].map((name, end) => (
        <div
          key={name}
          className={styles.handle}
          style={{ left: `${shares[end] * 100}%` }}
          role="slider"
          tabIndex={0}
          aria-label={`${name} handle`}
          aria-valuemin={Math.min(domain[0], range[0])}
          aria-valuemax={Math.max(domain[1], range[1])}
          aria-valuenow={range[end]}
          aria-valuetext={numberWithin(range[end], range)}
          onKeyDown={(event) => onKeyDown(end, event)}
        />
      ))}
    </div>
  )
}
