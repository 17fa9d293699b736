import type { ReactNode } from 'react'
import { useDataset, useSelection } from '../../state/hooks/dataset.ts'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'

/** A part of the workspace that fails alone, and is tried again for the next row or column. */
export function Panel({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const { nothingToDraw } = useDataset().selection
  const loaded = useSelection((state) => state.loaded)
  return (
    <ErrorBoundary name={name} resetKey={loaded} onError={nothingToDraw}>
      {children}
    </ErrorBoundary>
  )
}
