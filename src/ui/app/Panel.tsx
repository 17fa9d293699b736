import { type ReactNode, useState } from 'react'
import type { PanelName } from '../../state/dataset/panels.ts'
import { useDataset, useSelection } from '../../state/hooks/dataset.ts'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'
import { FoldContext } from '../common/Section.tsx'
import { useSize } from '../common/use-size.ts'
import { useRoom } from './room.ts'
import styles from './Workspace.module.css'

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
  const room = useRoom()
  const isOpen = room.isOpen(panel)
  const [element, setElement] = useState<HTMLElement | null>(null)
  const { height } = useSize(element)
  // A null row leaves a panel little to show. It keeps its height, so that those below it stay where they are.
  const isHollow = useSelection(({ loaded }) => loaded?.layout === null)
  return (
    <div ref={setElement} className={styles.foldable} style={{ minHeight: isHollow && isOpen ? height : undefined }}>
      <FoldContext value={{ isOpen, toggle: () => room.toggle(panel) }}>{children}</FoldContext>
    </div>
  )
}
