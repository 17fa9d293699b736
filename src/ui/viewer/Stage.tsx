import type { KeyboardEvent, MouseEvent, PointerEvent, ReactNode } from 'react'
import { FITTED } from '../../state/dataset/display.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { clamp } from '../common/clamp.ts'
import type { Point, Size } from './camera.ts'
import { Outline } from './Overlays.tsx'
import styles from './Stage.module.css'
import { pointIn, type Viewport } from './use-viewport.ts'

interface StageProps {
  viewport: Viewport
  /** What is pointed at, from 0 to 1 across and down the scene. */
  probe: Point | null
  onProbe: (probe: Point | null) => void
  children: ReactNode
}

export const ARROW_STEPS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

export function pixelAt({ width, height }: Size, probe: Point): Point {
  return { x: Math.floor(probe.x * width), y: Math.floor(probe.y * height) }
}

/** The area that zooms and pans. The mouse points at an element, and so do the arrow keys while it has the focus. */
export function Stage({ viewport, probe, onProbe, children }: StageProps): ReactNode {
  const { attach, frame, scene, box, move } = viewport
  const probed = probe && pixelAt(scene, probe)
  const { setCamera } = useDataset().display
  const probeAt = ({ x, y }: Point): Point => ({ x: (x - box.left) / box.width, y: (y - box.top) / box.height })
  const middle = probeAt({ x: frame.width / 2, y: frame.height / 2 })

  const onPointer = (event: PointerEvent): void => {
    const { x, y } = probeAt(pointIn(event.currentTarget, event))
    onProbe(x >= 0 && x < 1 && y >= 0 && y < 1 ? { x, y } : null)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = ARROW_STEPS[event.key]
    if (!step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const pixel = pixelAt(scene, probe ?? middle)
    const x = (clamp(pixel.x + step.x, 0, scene.width - 1) + 0.5) / scene.width
    const y = (clamp(pixel.y + step.y, 0, scene.height - 1) + 0.5) / scene.height
    onProbe({ x, y })
    const at = { x: box.left + x * box.width, y: box.top + y * box.height }
    const inset = (stage: number, cell: number, value: number): number => clamp(value, cell / 2, stage - cell / 2)
    const to = {
      x: inset(frame.width, box.width / scene.width, at.x),
      y: inset(frame.height, box.height / scene.height, at.y),
    }
    if (to.x !== at.x || to.y !== at.y) move(1, at, to)
  }
  // A click takes no focus, so that the arrow keys go on stepping through rows and slices.
  const onMouseDown = (event: MouseEvent): void => {
    event.preventDefault()
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
  }

  return (
    <div
      ref={attach}
      className={styles.stage}
      role="group"
      aria-label="Stage; the arrow keys read single elements"
      tabIndex={0}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerLeave={(event) => event.pointerType === 'mouse' && onProbe(null)}
      onMouseDown={onMouseDown}
      onDoubleClick={() => setCamera(FITTED)}
      onFocus={() => onProbe(middle)}
      onBlur={() => onProbe(null)}
      onKeyDown={onKeyDown}
    >
      {children}
      {probed && <Outline viewport={viewport} part={{ left: probed.x, top: probed.y, width: 1, height: 1 }} probed />}
    </div>
  )
}

/** Words in place of a picture. */
export function EmptyStage({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={styles.area}>
      <div className={styles.message}>{children}</div>
    </div>
  )
}
