import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

interface IconButtonProps extends ComponentProps<'button'> {
  Icon: LucideIcon
  /** Its accessible name, and its tooltip unless a `title` says more. */
  label: string
}

export function IconButton({ Icon, label, ...button }: IconButtonProps): ReactNode {
  return (
    <button className="quiet icon" aria-label={label} title={label} {...button}>
      <Icon />
    </button>
  )
}
