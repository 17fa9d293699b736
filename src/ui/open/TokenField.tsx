import type { ComponentProps, ReactNode } from 'react'

/** Uncontrolled, since React would copy the value into an attribute. Its form reads it with `tokenIn`. */
export function TokenField(props: ComponentProps<'input'>): ReactNode {
  return <input type="password" name="token" aria-label="Hugging Face token" autoComplete="off" {...props} />
}

export function tokenIn(form: HTMLFormElement): string {
  return (form.elements.namedItem('token') as HTMLInputElement | null)?.value.trim() ?? ''
}
