import type { ReactNode } from 'react'
import type { PanelName } from '../../state/dataset/panels.ts'
import { useDataset, useSelection } from '../../state/hooks/dataset.ts'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'
import { FoldContext } from '../common/Section.tsx'
import { useRoom } from './room.ts'

interface PanelProps {
  name: string
  /** Lets the `Section` inside fold. */
  folds?: PanelName
  children: ReactNode
}

/** A part of the workspace that fails alone, and is tried again for the next row or column. */
export function Panel({ name, folds, children }: PanelProps): ReactNode {
  const { nothingToDraw } = useDataset().selection
  const loaded = useSelection((state) => state.loaded)
  return (
    <ErrorBoundary name={name} resetKey={loaded} onError={nothingToDraw}>
      {folds ? <Foldable panel={folds}>{children}</Foldable> : children}
    </ErrorBoundary>
  )
}

function Foldable({ panel, children }: { panel: PanelName; children: ReactNode }): ReactNode {
  const { isOpen, toggle } = useRoom()
  return <FoldContext value={{ isOpen: isOpen(panel), toggle: () => toggle(panel) }}>{children}</FoldContext>
}
