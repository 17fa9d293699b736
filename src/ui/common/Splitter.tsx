import { type PointerEvent, type ReactNode, useRef } from 'react'
import { clamp } from './clamp.ts'
import styles from './Splitter.module.css'

const KEY_STEP = 36

/** For each edge of a panel: the keys that grow and shrink it, and how far out a pointer is. */
const EDGES = {
  top: { keys: ['ArrowUp', 'ArrowDown'], reach: ({ clientY }: PointerEvent) => -clientY },
  left: { keys: ['ArrowLeft', 'ArrowRight'], reach: ({ clientX }: PointerEvent) => -clientX },
  right: { keys: ['ArrowRight', 'ArrowLeft'], reach: ({ clientX }: PointerEvent) => clientX },
}

interface SplitterProps {
  label: string
  /** The edge of its parent that it lies on. */
  edge: keyof typeof EDGES
  size: number
  min: number
  max: number
  /** Null asks for the usual size. */
  onResize: (size: number | null) => void
}

export function Splitter({ label, edge, size, min, max, onResize }: SplitterProps): ReactNode {
  const { keys, reach } = EDGES[edge]
  const origin = useRef(0)
  const resize = (wanted: number): void => onResize(Math.round(clamp(wanted, min, max)))
  return (
    <div
      className={styles.splitter}
      data-edge={edge}
      role="separator"
      aria-label={label}
      aria-orientation={edge === 'top' ? 'horizontal' : 'vertical'}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      tabIndex={0}
      // A drag takes no focus, so that the arrow keys go on stepping through rows and slices.
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId)
        origin.current = reach(event) - size
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && resize(reach(event) - origin.current)
      }
      onDoubleClick={() => onResize(null)}
      onKeyDown={(event) => {
        if (!keys.includes(event.key)) return
        event.preventDefault()
        resize(size + (event.key === keys[0] ? KEY_STEP : -KEY_STEP))
      }}
    />
  )
}
