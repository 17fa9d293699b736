import { createStore } from 'zustand/vanilla'
import type { Sought } from '../../core/render/find.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { inverse, permuted } from '../../core/tensor/permutation.ts'
import { newestWins, type Watched } from '../store.ts'
import { type DisplayStore, lookOf } from './display.ts'
import type { Scope } from './scope.ts'
import { rowRequest, type ShownStore } from './shown.ts'

/** Goes to the elements behind a summary's figures. `found` is a logical index in the row on show. */
export interface Finder extends Watched<{ found: { sought: Sought; index: number[] } | null }> {
  /** Shows the slice of the first such element, or of the next if one was found before. */
  findNext: (sought: Sought) => Promise<void>
}

export function createFinder({ call, runTask, signal }: Scope, shownRow: ShownStore, display: DisplayStore): Finder {
  const store = createStore<ReturnType<Finder['getState']>>(() => ({ found: null }))
  const nextSearch = newestWins(signal)
  shownRow.subscribe(({ shown }, before) => {
    if (shown === before.shown) return
    nextSearch()
    store.setState({ found: null })
  })

  async function findNext(sought: Sought): Promise<void> {
    const { shown } = shownRow.getState()
    if (!shown) return
    const { column, plan } = shown
    const look = lookOf(display.getState(), column)
    const { found } = store.getState()
    const after = found?.sought === sought ? found.index : null
    const request = { ...rowRequest(shown), sought, noData: look.noData, after }
    const search = nextSearch()
    await runTask(
      'Finding the element',
      async (context) => {
        const index = await call('findElement', request, context)
        if (!index || search.aborted) return
        const { channels, colour } = sceneOf(plan, look, 'picture')
        const isHidden = channels.length > 0 && !channels.includes(index[colour])
        // Every dimension is set, since which of them are sliders differs from view to view.
        display.setLook(column, { at: permuted(index, inverse(plan.axes)), ...(isHidden && { alone: true }) })
        store.setState({ found: { sought, index } })
      },
      search,
    )
  }
  return { ...store, findNext }
}
