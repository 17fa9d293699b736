import { type ReactNode, useState } from 'react'

interface FieldProps<Value> {
  label: string
  placeholder?: string
  text: string
  /** Undefined for text that is not a value. */
  parse: (text: string) => Value | undefined
  onChange: (value: Value) => void
}

/** Applies each valid edit at once. Invalid text is marked, and gives way to the value when the field is left. */
export function Field<Value>({ label, placeholder, text, parse, onChange }: FieldProps<Value>): ReactNode {
  const [draft, setDraft] = useState<string | null>(null)
  const edit = (typed: string): void => {
    setDraft(typed)
    const value = parse(typed)
    if (value !== undefined) onChange(value)
  }
  return (
    <input
      aria-label={label}
      title={label}
      aria-invalid={draft !== null && parse(draft) === undefined}
      placeholder={placeholder}
      spellCheck={false}
      value={draft ?? text}
      onChange={({ target }) => edit(target.value)}
      onBlur={() => setDraft(null)}
      onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
    />
  )
}

/** A finite number, with either kind of minus sign. */
export function parseNumber(text: string): number | undefined {
  const value = Number(text.replace('−', '-'))
  return text.trim() !== '' && Number.isFinite(value) ? value : undefined
}

interface NumberFieldProps {
  label: string
  value: number
  text?: string
  accepts: (value: number) => boolean
  onChange: (value: number) => void
}

export function NumberField({ value, text = String(value), accepts, ...field }: NumberFieldProps): ReactNode {
  const parse = (typed: string): number | undefined => {
    const number = parseNumber(typed)
    return number !== undefined && accepts(number) ? number : undefined
  }
  return <Field {...field} text={text} parse={parse} />
}
