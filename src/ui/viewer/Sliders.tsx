import { Pause, Play } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useDataset } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import styles from './Controls.module.css'
import { dimLabel, type Layer } from './layer.ts'

const SPEEDS = [2, 5, 10, 30, 60].map((frames) => [frames, `${frames} fps`] as const)

/** A slider for each of these dimensions. The keys and the play button act on the one used last. */
export function Sliders({ layer: { shown, scene }, dims }: { layer: Layer; dims: number[] }): ReactNode {
  const { setIndex } = useDataset().display
  const [used, setUsed] = useState(dims[0])
  const [playing, setPlaying] = useState(false)
  const [speed, setSpeed] = useState(10)
  const active = dims.includes(used) ? used : dims[0]
  const step = (by: number): void =>
    setIndex(shown, active, (scene.at[active] + by + scene.shape[active]) % scene.shape[active])

  const group = 'Slices'
  useShortcut({ keys: ['ArrowRight', ']'], label: 'Next slice', group }, () => step(1))
  useShortcut({ keys: ['ArrowLeft', '['], label: 'Previous slice', group }, () => step(-1))
  useShortcut({ keys: ['Space'], label: 'Play or pause', group }, () => setPlaying(!playing))
  useShortcut({ keys: ['d'], label: 'Step along another dimension', group }, () =>
    setUsed(dims[(dims.indexOf(active) + 1) % dims.length]),
  )

  const onTick = useEffectEvent(() => step(1))
  useEffect(() => {
    if (!playing) return
    const timer = setInterval(() => onTick(), 1000 / speed)
    return () => clearInterval(timer)
  }, [playing, speed])

  return dims.map((dim) => {
    const [name, last, plays] = [dimLabel(shown, dim), scene.shape[dim] - 1, playing && dim === active]
    const action = `${plays ? 'Pause' : 'Play'} ${name}`
    const toggle = (): void => {
      setUsed(dim)
      setPlaying(!plays)
    }
    const slide = (index: number): void => {
      setUsed(dim)
      setIndex(shown, dim, index)
    }
    return (
      <div key={dim} className={styles.slider} data-active={dims.length > 1 && dim === active}>
        <IconButton Icon={plays ? Pause : Play} label={action} onClick={toggle} />
        <span className={styles.name}>{name}</span>
        <input
          type="range"
          aria-label={`Index along ${name}`}
          max={last}
          value={scene.at[dim]}
          onChange={({ target }) => slide(target.valueAsNumber)}
        />
        <span className={styles.index} style={{ minWidth: `${String(last).length * 2 + 1}ch` }}>
          {scene.at[dim]}
          <span className="muted">/{last}</span>
        </span>
        {plays && <Select label="Frames a second" options={SPEEDS} value={speed} onChange={setSpeed} />}
      </div>
    )
  })
}
