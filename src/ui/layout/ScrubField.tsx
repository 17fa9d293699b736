import { type PointerEvent, type ReactNode, useRef } from 'react'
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
  const drag = useRef<{ x: number; from: number; reached: number | null } | null>(null)
  /** Whether the field's text came from the arrow keys, and is a scrub. */
  const isStepped = useRef(false)
  const edit = (form: Form, text: string): Form => (isStepped.current ? scrub : type)(form, parseInteger(text))

  const scrubTo = (from: number, steps: number, isFast: boolean): number => {
    const reached = Math.max(least, from + steps * step * (isFast ? FAST : 1))
    editor.preview((form) => scrub(form, reached))
    return reached
  }

  const textForKey = (key: string, isShifted: boolean): string | undefined => {
    if (key !== 'ArrowUp' && key !== 'ArrowDown') return undefined
    isStepped.current = true
    return String(scrubTo(value, key === 'ArrowUp' ? 1 : -1, isShifted))
  }

  const onPointerDown = (event: PointerEvent<HTMLInputElement>): void => {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    // Otherwise the drag would select text.
    event.preventDefault()
    drag.current = { x: event.clientX, from: value, reached: null }
  }

  const onPointerMove = (event: PointerEvent<HTMLInputElement>): void => {
    if (!drag.current) return
    const steps = Math.trunc((event.clientX - drag.current.x) / PIXELS_A_STEP)
    if (drag.current.reached === null) {
      if (steps === 0) return
      // Leaving another field commits it, and with the focus here Escape can end the drag.
      event.currentTarget.blur()
      event.currentTarget.focus()
    }
    drag.current.reached = scrubTo(drag.current.from, steps, event.shiftKey)
  }

  const onPointerUp = ({ currentTarget }: PointerEvent<HTMLInputElement>): void => {
    const reached = drag.current?.reached
    drag.current = null
    if (reached === null) return currentTarget.focus()
    if (reached !== undefined) editor.apply((form) => scrub(form, reached))
    currentTarget.blur()
  }

  return (
    <TextField
      editor={editor}
      label={label}
      value={String(value)}
      edit={edit}
      textForKey={textForKey}
      onInputCapture={() => (isStepped.current = false)}
      className={styles.number}
      data-derived={derived || undefined}
      role="spinbutton"
      aria-valuenow={value}
      title="Type, drag sideways, or use ↑ and ↓. Shift goes ten times as fast"
      onFocus={onTouch}
      onKeyDown={({ key }) => key === 'Escape' && (drag.current = null)}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={onPointerUp}
    />
  )
}
