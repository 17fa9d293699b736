import { max, min } from 'd3-array'
import type { ReactNode } from 'react'
import { shareOf } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import type { Figures } from '../../core/stats/moments.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import styles from './ColumnCard.module.css'
import type { Entry } from './columns.ts'
import { splitColour } from './Histograms.tsx'

const describe = ({ min, max, mean, std }: Figures): string =>
  `${formatFigure(min, std)} to ${formatFigure(max, std)}, ${formatFigure(mean, std)} ± ${formatFigure(std)}`

/** For more channels than get a histogram each, such as a robot's joints: one small plot each, with a line for each split. */
export function ChannelRanges({ splits }: { splits: Entry[] }): ReactNode {
  const lists = splits.map(({ read }) => (read?.histograms.length === 1 && read.statistics.channels) || [])
  const count = max(lists, ({ length }) => length) ?? 0
  if (count < 2) return null
  return (
    <ul className={styles.channels} aria-label="Each channel's range, mean and deviation">
      {Array.from({ length: count }, (_, channel) => (
        <Channel key={channel} channel={channel} splits={lists.map((list) => list.at(channel))} />
      ))}
    </ul>
  )
}

/** Each has an axis of its own, since channels often differ in their units. */
function Channel({ channel, splits }: { channel: number; splits: (Figures | undefined)[] }): ReactNode {
  const ends = [min(splits, (own) => own?.min) ?? NaN, max(splits, (own) => own?.max) ?? NaN]
  const x = (value: number): string => shareOf(value, widened(ends[0], ends[1])).toFixed(3)
  return (
    <li className={styles.histogram}>
      <span>Channel {channel}</span>
      <svg viewBox={`0 0 1 ${splits.length}`} preserveAspectRatio="none" style={{ height: 7 * splits.length }}>
        {splits.map(
          (own, index) =>
            own &&
            !Number.isNaN(own.mean) && (
              <g key={index} color={splitColour(index)} transform={`translate(0 ${index + 0.5})`}>
                <title>{describe(own)}</title>
                <path d={`M${x(own.min)} 0H${x(own.max)}M${x(own.mean)} -0.35v0.7`} />
                <path
                  d={`M${x(Math.max(own.min, own.mean - own.std))} -0.3H${x(Math.min(own.max, own.mean + own.std))}v0.6H${x(Math.max(own.min, own.mean - own.std))}Z`}
                />
              </g>
            ),
        )}
      </svg>
      {ends.map((end, side) => (
        <small key={side}>{formatFigure(end, ends[1] - ends[0])}</small>
      ))}
    </li>
  )
}
