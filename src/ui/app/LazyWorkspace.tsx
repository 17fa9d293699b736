import type { ReactNode } from 'react'
import { loadWhileOpening } from '../../state/opening.ts'

let loaded: typeof import('./Workspace.tsx')

// React's `lazy` would show a fallback, and then hold the first picture back for 300 ms.
loadWhileOpening(async () => {
  loaded = await import('./Workspace.tsx')
})

/** The start page does without this code. It has arrived by the time a data set is open. */
export function LazyWorkspace(): ReactNode {
  return <loaded.Workspace />
}
