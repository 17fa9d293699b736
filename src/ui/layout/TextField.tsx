import { type ComponentProps, type ReactNode, useRef, useState } from 'react'
import type { Form } from '../../core/recipe/form.ts'
import { redo, undo } from '../../state/recipes.ts'
import type { Editor } from './use-editor.ts'

export interface TextFieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  editor: Editor
  label: string
  value: string
  edit: (form: Form, text: string) => Form
  /** Waits for Enter or a paste, for text whose every prefix would rebuild the panel. */
  whole?: boolean
}

/** Shows what is being typed until it is finished, and the form's own value otherwise. */
export function TextField({
  editor,
  label,
  value,
  edit,
  whole,
  onFocus,
  onKeyDown,
  ...props
}: TextFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null)
  const gesture = useRef({})

  const finish = (text = typed): void => {
    if (text !== null) editor.apply((form) => edit(form, text), gesture.current)
    gesture.current = {}
    setTyped(null)
  }

  return (
    <input
      aria-label={label}
      autoComplete="off"
      spellCheck={false}
      value={typed ?? value}
      onChange={({ target: { value: text } }) => {
        setTyped(text)
        if (!whole) editor.apply((form) => edit(form, text), gesture.current, true)
      }}
      onPaste={(event) => {
        const { selectionStart, selectionEnd, value: before } = event.currentTarget
        if (!whole || selectionEnd! - selectionStart! < before.length) return
        event.preventDefault()
        finish(event.clipboardData.getData('text'))
      }}
      onFocus={(event) => {
        event.target.select()
        onFocus?.(event)
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' || (onKeyDown && /^Arrow(Up|Down)$/.test(event.key))) finish()
        if (event.key === 'Escape') {
          setTyped(null)
          editor.discard?.()
        }
        // With no typing to take back, the keys undo the recipe, as they do outside a field.
        if (typed === null && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z') {
          event.preventDefault()
          if (event.shiftKey) redo()
          else undo()
        }
        onKeyDown?.(event)
      }}
      onBlur={() => finish()}
      {...props}
    />
  )
}
