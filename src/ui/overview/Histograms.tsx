import { max, min, range, sum } from 'd3-array'
import type { ReactNode } from 'react'
import { aligned, type Histogram } from '../../core/stats/histogram.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import { barsPath } from '../common/bars-path.ts'
import styles from './ColumnCard.module.css'
import type { Entry } from './columns.ts'

/** With more, a sample's noise and the gaps between 8-bit levels would hide the shape. */
const MOST_BARS = 72
const COLOURS = 6

export const splitColour = (index: number): string => `var(--split-${index % COLOURS})`

/** In a unit square. Each reaches the top, so that a small split, or one squeezed into a few bins, shows as well as any. */
export function outlineOf({ counts }: Histogram): string {
  // One value throughout would fill the square, and look like an even spread.
  if (counts.length === 1) return 'M0 1H0.48V0H0.52V1H1'
  const pace = Math.ceil(counts.length / MOST_BARS)
  const starts = range(0, counts.length, pace)
  const bars = starts.map((start) => sum(counts.slice(start, start + pace)))
  return barsPath(bars, max(bars) || 1)
}

/** One for each channel, all on one axis, with the splits drawn over each other. */
export function Histograms({ splits }: { splits: Entry[] }): ReactNode {
  const drawn = splits.flatMap(({ read }, index) => (read && read.statistics.count > 0 ? [{ ...read, index }] : []))
  const channels = max(drawn, ({ histograms }) => histograms.length) ?? 0
  const all = aligned(
    range(channels).flatMap((channel) => drawn.map(({ histograms }) => histograms[channel] ?? histograms[0])),
  )
  if (!all.some(({ counts }) => counts.length > 0)) return null
  const { first, width, counts } = all[0]
  const spread = counts.length * width
  // The outer bins reach past the values: to 256, where those end at 255.
  const ends = [
    Math.max(
      first * width,
      min(drawn, ({ statistics }) => statistics.min)!,
    ),
    Math.min(
      first * width + spread,
      max(drawn, ({ statistics }) => statistics.max)!,
    ),
  ]
  return range(channels).map((channel) => {
    const name = channels > 1 ? `Channel ${channel}` : 'All values'
    return (
      <figure key={channel} className={styles.histogram}>
        <figcaption>{name}</figcaption>
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label={`Histogram: ${name}`}>
          {drawn.map(({ index }, place) => (
            <path key={index} d={outlineOf(all[channel * drawn.length + place])} color={splitColour(index)} />
          ))}
        </svg>
        {ends.map((end, side) => (
          <small key={side}>{formatFigure(end, spread)}</small>
        ))}
      </figure>
    )
  })
}
