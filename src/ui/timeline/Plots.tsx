import { ticks } from 'd3-array'
import {
  type CSSProperties,
  type PointerEvent,
  type ReactNode,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import { useStore } from 'zustand'
import { labelColour } from '../../core/render/colours.ts'
import { exactText, shortNumber } from '../../core/render/exact.ts'
import type { Series } from '../../jobs/timeline/series.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import { useSize } from '../common/use-size.ts'
import type { RowPlayer } from './Cameras.tsx'
import { drawTraces, levelsOf, shareAlong } from './draw-traces.ts'
import styles from './Plots.module.css'
import type { Clip } from './use-clip.ts'
import type { Plot } from './use-tracks.ts'

/** CSS pixels between the labels of the time axis. */
const TICK_ROOM = 90

interface PlotsProps {
  player: RowPlayer
  clip: Clip
  plots: Plot[]
  fps?: number
  hasCameras: boolean
}

export function Plots({ player, clip, plots, fps, hasCameras }: PlotsProps): ReactNode {
  return (
    plots.length > 0 && (
      <div className={styles.plots} data-tall={!hasCameras && plots.length <= 3}>
        {plots.map((plot) => (
          <Chart key={`${plot.title} ${plot.names.join()}`} player={player} clip={clip} plot={plot} />
        ))}
        <TimeAxis clip={clip} fps={fps} />
      </div>
    )
  )
}

function Chart({
  player,
  clip,
  plot: { title, names, source },
}: {
  player: RowPlayer
  clip: Clip
  plot: Plot
}): ReactNode {
  const { answer, error, pending } = useCall('series', { source, clip: clip.ranges })
  // The last episode's values must not stand under this one's cursor.
  const series = pending || error ? null : answer
  const [alone, setAlone] = useState<number | null>(null)
  const [area, setArea] = useState<HTMLElement | null>(null)
  const { width, height, ratio } = useSize(area)
  const canvas = useRef<HTMLCanvasElement>(null)
  const levels = useMemo(() => levelsOf(series, alone, height), [series, alone, height])
  useLayoutEffect(
    () => drawTraces(canvas.current!.getContext('2d')!, series, alone, levels, { width, height, ratio }),
    [series, alone, levels, width, height, ratio],
  )

  const count = clip.rows.length
  const seek = ({ currentTarget, pointerId, clientX }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return
    player.seek(Math.floor(((clientX - currentTarget.getBoundingClientRect().left) / width) * count))
  }
  return (
    <section className={styles.chart} aria-label={title} style={{ '--lines': names.length } as CSSProperties}>
      <div className={styles.levels} aria-hidden>
        {levels.ticks.map(({ at, text }) => (
          <span key={at} style={{ top: at }}>
            {text}
          </span>
        ))}
      </div>
      <div
        ref={setArea}
        className={styles.area}
        onPointerDown={(event) => {
          if (event.button === 0) event.currentTarget.setPointerCapture(event.pointerId)
          seek(event)
        }}
        onPointerMove={seek}
      >
        <canvas
          ref={canvas}
          role="img"
          aria-label={`${title} along the rows`}
          width={width * ratio}
          height={height * ratio}
        />
        {error && <p role="alert">{error}</p>}
        <Cursor player={player} count={count} width={width} />
      </div>
      <div className={styles.legend}>
        <h2 className="clip" title={title}>
          {title}
        </h2>
        <ul>
          {names.map((name, line) => (
            <li key={line}>
              <button
                className="quiet"
                aria-pressed={alone === line}
                title={`Plot ${name} alone`}
                onClick={() => setAlone(alone === line ? null : line)}
              >
                <i style={{ background: labelColour(line + 1) }} />
                <span className="clip">{name}</span> <Value player={player} series={series} line={line} />
              </button>
            </li>
          ))}
        </ul>
      </div>
    </section>
  )
}

function Cursor({ player, count, width }: { player: RowPlayer; count: number; width: number }): ReactNode {
  const place = useStore(player, (state) => Math.min(state.place, count - 1))
  return <i className={styles.cursor} style={{ translate: shareAlong(place, count) * width }} />
}

/** Exact while it stands still long enough to be read. */
function Value({ player, series, line }: { player: RowPlayer; series: Series | null; line: number }): ReactNode {
  const place = useStore(player, (state) => state.place)
  const isPlaying = useStore(player, (state) => state.isPlaying)
  const trace = series?.traces[line]
  if (!trace?.known[place]) return <b>{trace && 'none'}</b>
  const value = trace.values[place]
  const isRounded = isPlaying || (series!.dtype.endsWith('int64') && !Number.isSafeInteger(value))
  return <b>{isRounded ? shortNumber(value) : exactText(series!.dtype, value)}</b>
}

/** In seconds where the rate is known, and else in frames. */
function TimeAxis({ clip: { start, rows }, fps }: Pick<PlotsProps, 'clip' | 'fps'>): ReactNode {
  const [axis, setAxis] = useState<HTMLElement | null>(null)
  const { width } = useSize(axis)
  const unit = fps ?? 1
  const times = ticks(start / unit, (start + rows.length - 1) / unit, width / TICK_ROOM)
  return (
    <div className={styles.axis} aria-hidden>
      <div ref={setAxis}>
        {times
          .filter((time) => fps || Number.isInteger(time))
          .map((time) => (
            <span key={time} style={{ left: shareAlong(time * unit - start, rows.length) * width }}>
              {shortNumber(time, 6)}
              {fps && ' s'}
            </span>
          ))}
      </div>
    </div>
  )
}
