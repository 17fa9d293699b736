import { Pause, Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { DiffMode } from '../../state/dataset/diff-view.ts'
import type { Point } from '../viewer/camera.ts'
import controls from '../viewer/Controls.module.css'
import { Controls } from '../viewer/Controls.tsx'
import { type Layer, useDrawing, useFirstAnswer } from '../viewer/layer.ts'
import { Legend } from '../viewer/Legend.tsx'
import { PictureLayer } from '../viewer/PictureLayer.tsx'
import { ReadoutCard } from '../viewer/Readout.tsx'
import stage from '../viewer/Stage.module.css'
import { EmptyStage, Stage } from '../viewer/Stage.tsx'
import { useViewport } from '../viewer/use-viewport.ts'
import styles from './diff.module.css'
import type { Pair } from './pair.tsx'
import { PairReadout } from './PairReadout.tsx'

/** Slow enough to stay under the three flashes a second that WCAG allows. */
const BLINK_MS = 600

interface StagesProps {
  pair: Pair
  mode: Exclude<DiffMode, 'gallery'>
  nameOfA: string
}

interface Pointing {
  probe: Point | null
  onProbe: (probe: Point | null) => void
}

export function PairStages(props: StagesProps): ReactNode {
  const { pair, mode } = props
  const { a, b, difference } = pair
  const main = mode === 'difference' ? difference : typeof a === 'string' ? b : a
  if (typeof main === 'string')
    return <EmptyStage>{mode === 'difference' || a === b ? main : `A: ${a as string} B: ${main}`}</EmptyStage>
  const isLopsided = typeof a === 'string' || typeof b === 'string'
  return <Stages key={mode} {...props} mode={isLopsided ? 'beside' : mode} main={main} />
}

function Stages({ pair, mode, nameOfA, main }: StagesProps & { main: Layer }): ReactNode {
  const { a, b } = pair
  const viewport = useViewport(main.scene, main.arrangement === 'plane')
  const drawn = useDrawing(main, viewport)
  const over = mode === 'wipe' || mode === 'blink' ? (b as Layer) : null
  const upper = { ...viewport, scene: (over ?? main).scene, boxFor: () => viewport.box }
  const drawnOver = useDrawing(over, upper)
  const [probe, onProbe] = useState<Point | null>(null)
  const [wipe, setWipe] = useState(0.5)
  const [isPaused, setPaused] = useState(false)
  const [showsB, setShowsB] = useState(false)
  useFirstAnswer(drawn)
  useEffect(() => {
    if (mode !== 'blink' || isPaused) return
    const timer = setInterval(() => setShowsB((shows) => !shows), BLINK_MS)
    return () => clearInterval(timer)
  }, [mode, isPaused])

  const isWorst = mode === 'difference' && typeof a !== 'string' && a.scene.channels.length > 1
  const name = mode === 'difference' ? `B − ${nameOfA}` : main === a ? nameOfA : 'B'
  const cut = mode === 'wipe' ? wipe : Number(!showsB)
  const mainStage = (
    <div className={`${stage.area} ${styles.clipped}`}>
      <Stage viewport={viewport} probe={probe} onProbe={onProbe}>
        <div className={stage.cover} style={over ? { clipPath: `inset(0 ${100 * (1 - cut)}% 0 0)` } : undefined}>
          <div className={styles.layer}>
            <PictureLayer drawn={drawn} viewport={viewport} label={name} />
            <span className={stage.label}>{isWorst ? `${name}, in each pixel's worst channel` : name}</span>
          </div>
        </div>
        {over && (
          <div className={stage.cover} style={{ clipPath: `inset(0 0 0 ${100 * cut}%)` }}>
            <div className={styles.layer} data-side={mode === 'wipe' ? 'right' : 'left'}>
              <PictureLayer drawn={drawnOver} viewport={upper} label="B" />
              <span className={stage.label}>B</span>
            </div>
          </div>
        )}
        {mode === 'wipe' && <i className={styles.edge} style={{ left: `${100 * wipe}%` }} />}
      </Stage>
      {mode === 'wipe' && (
        <input
          type="range"
          aria-label="Place of the wipe"
          className={styles.wipe}
          max={1}
          step={0.002}
          value={wipe}
          onChange={({ target }) => setWipe(target.valueAsNumber)}
        />
      )}
    </div>
  )
  const beside = (layer: Layer | string, side: string): ReactNode =>
    typeof layer === 'string' ? (
      <EmptyStage>{layer.startsWith(`${side} `) ? layer : `${side}: ${layer}`}</EmptyStage>
    ) : (
      <Beside layer={layer} probe={probe} onProbe={onProbe} />
    )

  return (
    <>
      <div className={stage.area}>
        {mode === 'beside' && main !== a && beside(a, 'A')}
        {mainStage}
        {mode === 'beside' && main === a && beside(b, 'B')}
        {probe && (
          <ReadoutCard>
            <PairReadout pair={pair} probe={probe} />
          </ReadoutCard>
        )}
      </div>
      <Controls layer={mode === 'difference' ? (a as Layer) : main} viewport={viewport}>
        {mode === 'blink' && (
          <span className={controls.group}>
            <button onClick={() => setPaused(!isPaused)}>
              {isPaused ? <Play /> : <Pause />} {isPaused ? 'Blink on' : 'Pause'}
            </button>
            {isPaused && <button onClick={() => setShowsB(!showsB)}>Show {showsB ? 'A' : 'B'}</button>}
          </span>
        )}
        <Legend layer={main} marks={drawn.done?.answer.marks} range={drawn.done?.answer.ranges[0]} />
      </Controls>
    </>
  )
}

function Beside({ layer, probe, onProbe }: Pointing & { layer: Layer }): ReactNode {
  const viewport = useViewport(layer.scene, layer.arrangement === 'plane')
  const drawn = useDrawing(layer, viewport)
  return (
    <div className={stage.area}>
      <Stage viewport={viewport} probe={probe} onProbe={onProbe}>
        <PictureLayer drawn={drawn} viewport={viewport} label="B" />
        <span className={stage.label}>B</span>
      </Stage>
    </div>
  )
}
