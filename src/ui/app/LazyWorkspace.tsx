import type { ReactNode } from 'react'
import type { DatasetState } from '../../state/dataset/dataset.ts'

let loaded: typeof import('./Workspace.tsx')

// React's `lazy` would show a fallback, and then hold the first picture back for 300 ms.
export async function loadWorkspace(): Promise<void> {
  loaded = await import('./Workspace.tsx')
}

/** The start page does without this code. It has arrived by the time a data set is open. */
export function LazyWorkspace({ dataset }: { dataset: DatasetState }): ReactNode {
  return <loaded.Workspace key={dataset.id} dataset={dataset} />
}
