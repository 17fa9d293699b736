import { vi } from 'vitest'
import type { Location } from '../src/formats/sources/source.ts'
import { createApp } from '../src/state/app/app.ts'
import { until } from '../src/state/store.ts'
import { calls } from '../src/worker/calls/index.ts'
import { npyBytes } from './npy.ts'

const PAGE = 'https://example.org/tools/stridescope/'

/** A tab's history and storage. They outlive a reload. */
function fakeHistory(href: string) {
  const entries = [{ href, state: null as unknown }]
  let at = 0
  return {
    entries,
    storage: new Map<string, string | null>(),
    get href() {
      return entries[at].href
    },
    get state() {
      return entries[at].state
    },
    pushState: (state: unknown, _title: string, next: string) =>
      void entries.splice(++at, Infinity, { href: next, state }),
    replaceState: (state: unknown, _title: string, next: string) => void (entries[at] = { href: next, state }),
    go: (by: number) => void (at += by),
  }
}

let lastWorker = 0

/** The worker's own calls on this thread. An answer can be held back, or replaced by a failure. */
function fakeWorker() {
  // Every app counts its data sets from 1, and the worker's module is shared.
  const firstId = ++lastWorker * 1e6
  const open = new Set<number>()
  const gates = new Map<string, () => Promise<void>>()
  const log: string[] = []
  let running = 0

  async function call(name, request, context = {}) {
    context.signal?.throwIfAborted()
    log.push(name)
    const gate = gates.get(name)
    const own = { ...request }
    for (const id of ['dataset', 'scan', 'comparison']) if (id in own) own[id] += firstId
    running++
    const answer = await calls[name](own, context).finally(() => running--)
    if (name === 'open') open.add(request.dataset)
    if (name === 'close') open.delete(request.dataset)
    await gate?.()
    context.signal?.throwIfAborted()
    return answer
  }

  return {
    call,
    open,
    log,
    isIdle: () => running === 0,
    /** Holds the answer to the next call of this name, until the function that it returns is called. */
    hold(name: string) {
      let release = () => {}
      const held = new Promise<void>((resolve) => (release = resolve))
      gates.set(name, () => (gates.delete(name), held))
      return release
    },
    /** Fails every call of this name, until the function that it returns is called. */
    fail(name: string, message: string) {
      gates.set(name, () => Promise.reject(new Error(message)))
      return () => void gates.delete(name)
    },
  }
}

/** The page's state with no browser. Every method waits until the work that it starts has ended, or is held. */
export async function openTab(href = PAGE, history = fakeHistory(new URL(href, PAGE).href)) {
  vi.stubGlobal('navigator', { hardwareConcurrency: 1 })
  const worker = fakeWorker()
  const saved: string[] = []
  let isClosed = false
  const write = (method) => (state, title, next) => isClosed || history[method](state, title, next)
  const app = createApp({
    connect: () => worker.call,
    location: history,
    history: {
      get state() {
        return history.state
      },
      pushState: write('pushState'),
      replaceState: write('replaceState'),
    },
    loadWorkspace: async () => {},
    chooseDestination: async () => 'memory',
    kept: (key) => history.storage.get(key) ?? null,
    keep: (key, text) => void history.storage.set(key, text),
    saveBlob: (name) => void saved.push(name),
  })
  app.navigation.subscribe(({ current }) => {
    if (current) void until(current.selection, ({ loaded }) => loaded !== null).then(current.selection.nothingToDraw)
  })

  async function settle() {
    await vi.dynamicImportSettled()
    for (let quiet = 0; quiet < 3; quiet = worker.isIdle() ? quiet + 1 : 0)
      await new Promise((next) => setTimeout(next))
  }
  const settled =
    <Given extends unknown[]>(act: (...given: Given) => unknown) =>
    (...given: Given) => (act(...given), settle())
  const written = () =>
    vi.waitUntil(() => history.href === app.navigation.currentHref() || history.href.includes('cut=1'))

  const tab = {
    app,
    worker,
    history,
    saved,
    settle,
    get current() {
      return app.navigation.getState().current!
    },
    get message() {
      return app.activity.getState().message
    },
    drop: settled((...files: Location[]) => app.opening.openFiles(async () => files)),
    switchTo: settled((name: string) => {
      const { source } = tab.current
      void app.opening.openSource({
        ...source,
        member: source.collection.members.find((member) => member.name.includes(name))!,
      })
    }),
    go: settled((by: number) => (history.go(by), app.opening.followAddress())),
    type: settled((next: string) => (history.pushState(null, '', next), app.opening.followAddress())),
    async reload() {
      await written()
      app.visits.putAway()
      isClosed = true
      return openTab(history.href, history)
    },
  }
  app.opening.followAddress()
  await settle()
  return tab
}

/** A .npy file of uint8 whose first dimension is taken as rows. Another `seed` gives other bytes of the same length. */
export function pictures(name: string, shape = [6, 8, 10, 3], seed = 0): Location {
  const bytes = Uint8Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => at * 7 + seed)
  return { kind: 'blob', name, blob: new Blob([npyBytes('|u1', shape, bytes)]) }
}
