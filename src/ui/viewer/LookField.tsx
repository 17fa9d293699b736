import { type ReactNode, useRef } from 'react'
import type { Look } from '../../core/render/look.ts'
import { useDataset, useLook } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'

interface LookFieldProps<Value> {
  column: string
  label: string
  placeholder?: string
  text: string
  /** What a refusal asks for: "a number from 0 to 49". */
  expects: string
  /** What the value does to the look as it was before the typing began; false where it is refused. */
  change: (value: Value, before: Look) => Partial<Look> | false
}

/** A field for one of a column's display settings. */
export function LookField({ column, label, placeholder, text, expects, change }: LookFieldProps<string>): ReactNode {
  const { display, showMessage } = useDataset()
  const look = useLook(column)
  // Previews change the props, and each must start from what was there before the first.
  const start = useRef<{ look: Look; change: typeof change } | null>(null)

  const preview = (typed: string): boolean => {
    const before = (start.current ??= { look, change })
    const changed = before.change(typed, before.look)
    display.setLook(column, { ...before.look, ...changed })
    return changed !== false
  }
  const commit = (typed: string): void => {
    if (!preview(typed))
      showMessage({
        title: `${label} stays as it was`,
        text: `It cannot be "${typed}". Type ${expects}.`,
        isNote: true,
      })
    display.recordLook(column, start.current!.look)
    start.current = null
  }
  const restore = (): void => {
    if (start.current) display.setLook(column, start.current.look)
    start.current = null
  }
  return (
    <Field
      label={label}
      title={label}
      placeholder={placeholder}
      value={text}
      onPreview={preview}
      onCommit={commit}
      onRestore={restore}
    />
  )
}

/** A finite number, with either kind of minus sign. */
export function parseNumber(text: string): number | undefined {
  const value = Number(text.replace('−', '-'))
  return text.trim() !== '' && Number.isFinite(value) ? value : undefined
}

type NumberFieldProps = Omit<LookFieldProps<number>, 'text'> & { value: number; text?: string }

export function NumberField({ value, text = String(value), change, ...field }: NumberFieldProps): ReactNode {
  const changeBy = (typed: string, before: Look): Partial<Look> | false => {
    const number = parseNumber(typed)
    return number !== undefined && change(number, before)
  }
  return <LookField {...field} text={text} change={changeBy} />
}
