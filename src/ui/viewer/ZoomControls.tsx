import { Maximize, Minus, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { FITTED } from '../../state/dataset/display.ts'
import { useDataset, useDisplay } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import { fittedScale } from './camera.ts'
import styles from './Controls.module.css'
import { ARROW_STEPS } from './Stage.tsx'
import type { Viewport } from './use-viewport.ts'

const PAN = 80

export function ZoomControls({ viewport: { scene, frame, box, move } }: { viewport: Viewport }): ReactNode {
  const { setCamera } = useDataset().display
  const zoom = useDisplay((state) => state.camera.zoom)
  const fit = (): void => setCamera(FITTED)
  const actualSize = (): void => move(frame.stretch ? 1 / zoom : 1 / (fittedScale(scene, frame) * frame.ratio * zoom))
  const pan = (key: string): void => {
    const { x, y } = ARROW_STEPS[key.replace('Shift+', '')]!
    move(1, { x: x * PAN, y: y * PAN }, { x: 0, y: 0 })
  }

  const group = 'Zoom'
  useShortcut({ keys: ['+', '='], label: 'Zoom in', group }, () => move(2))
  useShortcut({ keys: ['-'], label: 'Zoom out', group }, () => move(1 / 2))
  useShortcut({ keys: ['0'], label: 'Fit', group }, fit)
  useShortcut({ keys: ['a'], label: 'Actual size', group }, actualSize)
  useShortcut({ keys: Object.keys(ARROW_STEPS).map((key) => `Shift+${key}`), label: 'Pan', group }, pan)

  const percent = 100 * (frame.stretch ? zoom : (box.width / scene.width) * frame.ratio)
  return (
    <div className={styles.zoom}>
      <IconButton Icon={Minus} label="Zoom out" title="Zoom out (-)" onClick={() => move(1 / 2)} />
      <button className="quiet" title={frame.stretch ? 'Fit' : 'Actual size (A)'} onClick={actualSize}>
        {percent < 10 ? percent.toPrecision(2) : Math.round(percent)}%
      </button>
      <IconButton Icon={Plus} label="Zoom in" title="Zoom in (+)" onClick={() => move(2)} />
      <IconButton Icon={Maximize} label="Fit" title="Fit (0)" onClick={fit} />
    </div>
  )
}
