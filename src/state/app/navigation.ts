import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Address } from '../address/address.ts'
import type { DatasetState } from '../dataset/dataset.ts'
import { newestWins, type Watched } from '../store.ts'
import type { Activity, Message } from './activity.ts'
import type { AddressBar } from './address-bar.ts'
import { addressOf, type Source } from './source.ts'
import type { Visits } from './visits.ts'

/** How a data set comes on the screen. */
export interface Arrival {
  /** Set where the address bar leads there already, so the history gets no new entry. */
  inPlace?: boolean
  /** Without one, the data set is shown as it was left. */
  view?: URLSearchParams
  /** Whether `view` also replaces edits that were made in this tab. */
  overrides?: boolean
  /** In place of `view`: that of another data set, as it is by the time that this one is open. */
  continues?: DatasetState
}

/** Which data set is on the screen, in step with the history. */
export interface Navigation extends Watched<{ current: DatasetState | null }> {
  /** Cancels the attempt before it. What is on the screen stays unless the work succeeds. */
  attempt(name: string, work: (context: Context) => Promise<unknown>, wayOn?: WayOn): Promise<void>
  show(source: Source, arrival: Arrival, context: Context): Promise<DatasetState>
  /** `inPlace` as for an arrival. */
  showStart(inPlace?: boolean): void
  currentHref: () => string
}

type WayOn = (error: unknown) => Message['action']

export function createNavigation(visits: Visits, bar: AddressBar, activity: Activity): Navigation {
  const store = createStore<{ current: DatasetState | null }>(() => ({ current: null }))
  const nextAttempt = newestWins()
  let stopFollowing: (() => void)[] = []
  let isRestoring = false

  const addressNow = (state: DatasetState): Address => addressOf(state.source, state.savedView())

  /** The Overview is a page of its own, so Back leads from a row to it, and from it to the picture. */
  function pushOverview(state: DatasetState): () => void {
    return state.overview.subscribe(({ isOpen }, before) => {
      if (isOpen === before.isOpen || isRestoring) return
      const left = state.savedView()
      if (before.isOpen) left.set('overview', '1')
      else left.delete('overview')
      bar.replace(addressOf(state.source, left))
      bar.push(addressNow(state))
    })
  }

  function setCurrent(state: DatasetState | null, inPlace: boolean): void {
    const { current } = store.getState()
    if (!inPlace) bar.flush()
    if (current !== state) {
      current?.endPreviews()
      current?.cells.forget()
    }
    const isSameEntry = current && state && visits.find(addressOf(state.source)) === current
    if (!inPlace && !isSameEntry) bar.push(state && addressNow(state))
    for (const stop of stopFollowing) stop()
    stopFollowing = state ? [state.onViewChange(bar.changed), pushOverview(state)] : []
    bar.follow(state && (() => addressNow(state)))
    if (state) visits.keep(state)
    store.setState({ current: state })
  }

  return {
    ...store,
    async attempt(name, work, wayOn) {
      activity.showMessage(null)
      const report = (error: unknown): void => {
        if (isAbort(error)) return
        activity.showMessage({ title: `Cannot open ${name}`, text: messageOf(error), action: wayOn?.(error) })
      }
      await activity.runTask(`Opening ${name}`, (context) => work(context).catch(report), nextAttempt())
    },
    async show(source, { inPlace = false, overrides = false, continues, ...arrival }, context) {
      const state = await visits.open(source, context)
      const view = continues?.savedView() ?? arrival.view
      const earlier = visits.find(addressOf(source))
      if (context.signal?.aborted && state !== earlier) state.dispose()
      context.signal?.throwIfAborted()
      isRestoring = true
      try {
        if (view || state !== earlier) state.restore(view ?? earlier?.savedView(), overrides)
      } finally {
        isRestoring = false
      }
      if (earlier && state !== earlier) state.exportOptions.setState(earlier.exportOptions.getState())
      setCurrent(state, inPlace)
      return state
    },
    showStart(inPlace = false) {
      nextAttempt()
      activity.showMessage(null)
      setCurrent(null, inPlace)
    },
    currentHref() {
      const { current } = store.getState()
      return bar.hrefOf(current && addressNow(current))
    },
  }
}
