import { Pause, Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { shortNumber } from '../../core/render/exact.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Recording } from '../../jobs/timeline/recording.ts'
import { Select } from '../common/Select.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import type { RowPlayer } from './Cameras.tsx'
import styles from './TimeView.module.css'
import type { Clip } from './use-clip.ts'

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4]
/** Where the file gives no rate. */
const USUAL_FPS = 10
/** A hidden tab gets no animation frames, and goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.25

const group = 'Time'

interface TransportProps {
  player: RowPlayer
  rate: Recording['rate']
  clip: Clip
}

export function Transport({ player, rate, clip }: TransportProps): ReactNode {
  const isPlaying = useStore(player, (state) => state.isPlaying)
  const slowedTo = useStore(player, (state) => state.slowedTo)
  const [speed, setSpeed] = useState(1)
  const fps = rate?.fps ?? USUAL_FPS
  const toggle = isPlaying ? player.pause : player.play
  const step = (by: number): void => {
    player.pause()
    player.seek(player.getState().place + by)
  }
  useShortcut({ keys: ['Space'], label: 'Play or pause', group }, toggle)
  useShortcut({ keys: ['ArrowRight', ']'], label: 'Next frame', group }, () => step(1))
  useShortcut({ keys: ['ArrowLeft', '['], label: 'Previous frame', group }, () => step(-1))

  useEffect(() => {
    if (!isPlaying) return
    let last: number | undefined
    let request = requestAnimationFrame(function tick(now) {
      request = requestAnimationFrame(tick)
      player.advance(Math.min((now - (last ?? now)) / 1000, LONGEST_STEP_SECONDS), fps * speed)
      last = now
    })
    return () => cancelAnimationFrame(request)
  }, [player, isPlaying, fps, speed])

  const action = isPlaying ? 'Pause' : 'Play'
  return (
    <div className={styles.transport}>
      <button className="primary icon" aria-label={action} title={`${action} (Space)`} onClick={toggle}>
        {isPlaying ? <Pause /> : <Play />}
      </button>
      <Position player={player} clip={clip} fps={rate?.fps} />
      <Select
        label="Rows a second"
        title={rate ? `${fps} rows a second, from ${rate.source}` : 'The data set gives no frame rate'}
        options={SPEEDS.map(
          (factor) => [factor, `${shortNumber(fps * factor)} fps${rate ? ` · ${factor}×` : ''}`] as const,
        )}
        value={speed}
        onChange={setSpeed}
      />
      {slowedTo !== null && <span className={styles.slowed}>Reading slows it to {shortNumber(slowedTo, 2)} fps</span>}
    </div>
  )
}

function Position({ player, clip: { rows, start }, fps }: { player: RowPlayer; clip: Clip; fps?: number }): ReactNode {
  const place = useStore(player, (state) => Math.min(state.place, rows.length - 1))
  const textAt = (at: number): string =>
    `${fps ? `${((start + at) / fps).toFixed(2)} s · ` : ''}row ${formatCount(rows[at])}`
  return (
    <>
      <input
        type="range"
        aria-label="Frame"
        aria-valuetext={textAt(place)}
        max={rows.length - 1}
        value={place}
        onChange={({ target }) => player.seek(target.valueAsNumber)}
      />
      <span className="mono" style={{ minWidth: `${textAt(rows.length - 1).length}ch` }}>
        {textAt(place)}
      </span>
    </>
  )
}
