import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Scan } from './scan.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export interface OverviewState {
  /** The Overview is on the screen, in place of the workspace. */
  isOpen: boolean
  /** The row table lists the selected column's figures, under a strip of them. */
  showsFigures: boolean
}

export type OverviewStore = StoreApi<OverviewState>

export function createOverview({ source }: Scope, selection: SelectionStore, scan: Scan): OverviewStore {
  const store = createStore<OverviewState>(() => ({ isOpen: false, showsFigures: false }))
  function follow(): void {
    const { isOpen, showsFigures } = store.getState()
    if (selection.getState().drawn && (isOpen || showsFigures)) scan.sample(source.member.name)
  }
  store.subscribe(({ isOpen }) => {
    // A link may lead straight here, and then there is no picture to wait for.
    if (isOpen) selection.nothingToDraw()
    follow()
  })
  selection.subscribe(follow)
  return store
}
