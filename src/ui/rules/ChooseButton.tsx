import { SquareCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDataset, useTarget } from '../../state/hooks/dataset.ts'

/** Turns the gallery's clicks into a choice of rows to edit. */
export function ChooseButton(): ReactNode {
  const { target } = useDataset()
  const isOn = useTarget(({ follows }) => follows === 'clicks')
  return (
    <button
      aria-pressed={isOn}
      title="Click tiles to choose the rows that edits are for. Shift chooses a stretch, and Ctrl or ⌘ works at any time"
      onClick={() => (isOn ? target.aimAt(null) : target.followClicks())}
    >
      <SquareCheck /> Choose rows
    </button>
  )
}
