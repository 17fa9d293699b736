import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from 'react'

export interface FieldProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string
  value: string
  /** Shows what the text would do, for each keystroke. Text that is no value yet must be passed over. */
  onPreview?: (text: string) => void
  /** Takes the text as one step, or refuses it and restores what was before the first preview. Without it, the preview stays. */
  onCommit?: (text: string) => void
  /** Restores what was before the first preview. Without it, the text from then is previewed. */
  onRestore?: () => void
  /** The text that a key, such as an arrow, puts in the field, which is then committed as typed text is. */
  textForKey?: (key: string, isShifted: boolean) => string | undefined
  /** For text that is pasted whole, such as a line of a console: a paste then commits at once, with its line breaks. */
  takesPaste?: boolean
}

/** The one rule for fields: typing may preview, Enter or leaving commits, and Escape restores. */
export function Field(props: FieldProps): ReactNode {
  const {
    label,
    value,
    onPreview,
    onCommit,
    onRestore,
    textForKey,
    takesPaste,
    onFocus,
    onKeyDown,
    onPaste,
    ...input
  } = props
  const [typed, setTyped] = useState<string | null>(null)
  const [settled, setSettled] = useState(value)
  if (typed === null && settled !== value) setSettled(value)
  const restore = onRestore ?? ((): void => onPreview?.(settled))

  const commit = (text = typed): void => {
    setTyped(null)
    if (text !== null) onCommit?.(text)
  }
  const onGone = useEffectEvent(() => typed !== null && restore())
  useEffect(() => () => void onGone(), [])

  return (
    <input
      aria-label={label}
      autoComplete="off"
      spellCheck={false}
      value={typed ?? value}
      data-settled={typed === null || undefined}
      onChange={({ target }) => {
        setTyped(target.value)
        onPreview?.(target.value)
      }}
      onPaste={(event) => {
        onPaste?.(event)
        if (event.defaultPrevented) return setTyped(null)
        const { selectionStart, selectionEnd, value: before } = event.currentTarget
        if (!takesPaste || selectionEnd! - selectionStart! < before.length) return
        event.preventDefault()
        commit(event.clipboardData.getData('text'))
      }}
      onFocus={(event) => {
        event.target.select()
        onFocus?.(event)
      }}
      onKeyDown={(event) => {
        // Enter and Escape then belong to the input method.
        if (event.nativeEvent.isComposing) return
        const text = textForKey?.(event.key, event.shiftKey)
        if (text !== undefined) {
          event.preventDefault()
          setTyped(text)
        }
        if (event.key === 'Enter') commit()
        if (event.key === 'Escape') {
          // A dialog around the field closes only at the next.
          if (typed !== null) event.preventDefault()
          setTyped(null)
          restore()
        }
        onKeyDown?.(event)
      }}
      onBlur={() => commit()}
      {...input}
    />
  )
}
