import { LayoutDashboard } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDataset, useOverview } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'

export function OverviewButton(): ReactNode {
  const { overview, endPreviews } = useDataset()
  const isOpen = useOverview((state) => state.isOpen)
  const toggle = (): void => {
    endPreviews()
    overview.setState({ isOpen: !isOpen })
  }
  useShortcut({ keys: ['o'], label: 'Open or close the Overview', group: 'Rows and columns' }, toggle)
  return (
    <button aria-pressed={isOpen} title="Every column and split at a glance (o)" onClick={toggle}>
      <LayoutDashboard />
      Overview
    </button>
  )
}
