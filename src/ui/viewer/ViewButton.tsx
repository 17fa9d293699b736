import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShortcut } from '../common/shortcuts.ts'

interface ViewButtonProps {
  view: { label: string; Icon: LucideIcon }
  /** Its key. */
  digit: number
  isShown: boolean
  onChoose: () => void
}

export function ViewButton({ view: { label, Icon }, digit, isShown, onChoose }: ViewButtonProps): ReactNode {
  useShortcut({ keys: [String(digit)], label, group: 'Views' }, onChoose)
  return (
    <button
      className="quiet"
      aria-pressed={isShown}
      aria-label={label}
      title={`${label} (${digit})`}
      onClick={onChoose}
    >
      <Icon />
      <span>{label}</span>
    </button>
  )
}
