import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react'
import type { Form } from '../../core/recipe/form.ts'
import { parseInteger } from '../../core/recipe/parse.ts'
import styles from './editor.module.css'
import { TextField, type TextFieldProps } from './TextField.tsx'

interface ScrubFieldProps extends Pick<TextFieldProps, 'editor' | 'label'> {
  value: number
  step?: number
  least?: number
  /** Whether the value follows from others. */
  derived?: boolean
  /** A typed value changes only itself, while a scrubbed one takes the rest of the layout along. */
  type: (form: Form, value: number) => Form
  scrub: (form: Form, value: number) => Form
  onTouch?: () => void
}

const PIXELS_A_STEP = 4
const FAST = 10

/** A whole number that can be typed, dragged sideways, or stepped with the arrow keys. */
export function ScrubField(props: ScrubFieldProps): ReactNode {
  const { editor, label, value, step = 1, least = -Infinity, derived, type, scrub, onTouch } = props
  const drag = useRef<{ x: number; from: number; moved: boolean } | null>(null)
  const keys = useRef({ reached: NaN })

  const scrubTo = (target: number, gesture: object): number => {
    const reached = Math.max(least, target)
    editor.apply((form) => scrub(form, reached), gesture)
    return reached
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return
    event.preventDefault()
    if (keys.current.reached !== value) keys.current = { reached: value }
    const change = (event.key === 'ArrowUp' ? step : -step) * (event.shiftKey ? FAST : 1)
    keys.current.reached = scrubTo(value + change, keys.current)
  }

  const onPointerDown = (event: PointerEvent<HTMLInputElement>): void => {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    // Otherwise the drag would select text.
    event.preventDefault()
    drag.current = { x: event.clientX, from: value, moved: false }
  }

  const onPointerMove = (event: PointerEvent): void => {
    if (!drag.current) return
    const steps = Math.trunc((event.clientX - drag.current.x) / PIXELS_A_STEP)
    if (steps === 0 && !drag.current.moved) return
    if (!drag.current.moved && document.activeElement instanceof HTMLInputElement) document.activeElement.blur()
    drag.current.moved = true
    onTouch?.()
    scrubTo(drag.current.from + steps * step * (event.shiftKey ? FAST : 1), drag.current)
  }

  return (
    <TextField
      editor={editor}
      label={label}
      value={String(value)}
      edit={(form, text) => type(form, parseInteger(text))}
      className={styles.number}
      data-derived={derived || undefined}
      role="spinbutton"
      aria-valuenow={value}
      title="Type, drag sideways, or use ↑ and ↓. Shift goes ten times as fast"
      onFocus={onTouch}
      onKeyDown={onKeyDown}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={(event) => drag.current?.moved === false && event.currentTarget.focus()}
      onLostPointerCapture={() => (drag.current = null)}
      onBlurCapture={() => (keys.current = { reached: NaN })}
    />
  )
}
