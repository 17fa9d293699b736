import type { ComponentProps, ReactNode } from 'react'

interface CheckboxProps extends Omit<ComponentProps<'label'>, 'onChange'> {
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ checked, onChange, children, ...label }: CheckboxProps): ReactNode {
  return (
    <label {...label}>
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  )
}
