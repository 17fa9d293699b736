import type { ReactNode } from 'react'

interface ChoiceProps<Key extends string> {
  label: string
  choices: Record<Key, string>
  /** Without it, all of them. */
  offered?: Key[]
  value: Key
  onChange: (key: Key) => void
}

export function Choice<Key extends string>({ label, choices, offered, value, onChange }: ChoiceProps<Key>): ReactNode {
  return (
    <select aria-label={label} title={label} value={value} onChange={({ target }) => onChange(target.value as Key)}>
      {(offered ?? (Object.keys(choices) as Key[])).map((key) => (
        <option key={key} value={key}>
          {choices[key]}
        </option>
      ))}
    </select>
  )
}
