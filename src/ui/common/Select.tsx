import type { ComponentProps, ReactNode } from 'react'

/** A value that is its own text, or a value and its text. False is left out. */
type Option<Value> = Value | readonly [value: Value, text: string] | false

interface SelectProps<Value extends string | number> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  /** Its accessible name and its tooltip, where no `label` element holds it. */
  label?: string
  options: readonly Option<Value>[] | Partial<Record<Value, string>>
  value: Value | null | undefined
  /** Shown for a value that is not on offer, where the browser would show the first option. */
  placeholder?: string
  onChange: (value: Value) => void
}

export function Select<Value extends string | number>(props: SelectProps<Value>): ReactNode {
  const { label, options, value, placeholder, onChange, ...select } = props
  const entries = ((Array.isArray(options) ? options : Object.entries(options)) as Option<Value>[])
    .filter((option) => option !== false)
    .map((option) => (typeof option === 'object' ? option : ([option, option] as const)))
  return (
    <select
      aria-label={label}
      title={label}
      value={value ?? ''}
      onChange={({ target }) => onChange(entries[target.selectedIndex][0])}
      {...select}
    >
      {entries.map(([own, text], at) => (
        <option key={at} value={own}>
          {text}
        </option>
      ))}
      {!entries.some(([own]) => own === (value ?? '')) && (
        <option value={value ?? ''} disabled>
          {placeholder}
        </option>
      )}
    </select>
  )
}
