import { createStore } from 'zustand/vanilla'
import type { Context } from '../../formats/context.ts'
import type { Address } from '../address/address.ts'
import type { DatasetState } from '../dataset/dataset.ts'
import { createEdits, type Edits } from '../dataset/edits.ts'
import type { Services } from '../dataset/scope.ts'
import type { Watched } from '../store.ts'
import { keepWork } from './kept-work.ts'
import { addressOf, familyKeyOf, keyOf, type Source } from './source.ts'

/** Every data set that this tab has shown, the latest first. One that was closed still has its view and its edits. */
export interface Visits extends Watched<{ visits: DatasetState[] }> {
  find(address: Address): DatasetState | undefined
  /** Starts to load the code that `open` needs, which the start page does without. A failure shows in `open`. */
  prepare: () => void
  /** The data set as it was left if it is still open, and otherwise opened anew, with no view yet. */
  open(source: Source, context: Context): Promise<DatasetState>
  /** Makes it the latest, and closes what is no longer needed. */
  keep(state: DatasetState): void
  /** Stores the latest `count` of them, or all, for after a reload. */
  putAway(count?: number): void
}

/** So many stay open in the worker, each with its footers and last pages. */
export const OPEN_DATASETS = 4

const keyOfVisit = ({ source }: DatasetState): string => keyOf(addressOf(source))

export function createVisits(services: Services): Visits {
  const { call, shell } = services
  const store = createStore<{ visits: DatasetState[] }>(() => ({ visits: [] }))
  const editsByFamily = new Map<string, Edits>()
  let lastId = 0

  const find = (address: Address): DatasetState | undefined =>
    store.getState().visits.find((visit) => keyOfVisit(visit) === keyOf(address))

  function editsOf(source: Source): Edits {
    const key = familyKeyOf(source)
    if (!editsByFamily.has(key)) editsByFamily.set(key, createEdits())
    return editsByFamily.get(key)!
  }

  const loadCode = (): Promise<[typeof import('../dataset/dataset.ts'), void]> =>
    Promise.all([import('../dataset/dataset.ts'), shell.loadWorkspace()])

  async function open(source: Source, context: Context): Promise<DatasetState> {
    const earlier = find(addressOf(source))
    // Files that were chosen again are read again, since the browser may refuse the earlier handles by now.
    if (earlier?.source.collection === source.collection && !earlier.signal.aborted) return earlier
    const dataset = ++lastId
    try {
      const [opened, [{ createDataset }]] = await Promise.all([
        call('open', { dataset, member: source.member, options: source.options }, context),
        loadCode(),
      ])
      context.signal?.throwIfAborted()
      return createDataset(services, { ...opened, id: dataset, source }, editsOf(source), store.getState().visits)
    } catch (error) {
      // The answer may have been on its way.
      call('close', { dataset }).catch(() => {})
      throw error
    }
  }

  function keep(state: DatasetState): void {
    const others = store.getState().visits.filter((visit) => visit !== state)
    const isReplaced = (visit: DatasetState): boolean => keyOfVisit(visit) === keyOfVisit(state)
    for (const [index, visit] of others.entries()) {
      if (!visit.exportRun.isRunning() && (isReplaced(visit) || index + 1 >= OPEN_DATASETS)) visit.dispose()
    }
    store.setState({ visits: [state, ...others.filter((visit) => !isReplaced(visit) || visit.exportRun.isRunning())] })
  }

  function putAway(count?: number): void {
    for (const visit of store.getState().visits.slice(0, count).toReversed()) {
      const { types, ...options } = visit.exportOptions.getState()
      const view = visit.savedView()
      view.delete('overview')
      keepWork(shell, visit.source, {
        view: String(view),
        options,
        types: [...types],
        normalisation: visit.normalisation.getState(),
      })
    }
  }

  return { ...store, putAway, find, prepare: () => void loadCode().catch(() => {}), open, keep }
}
