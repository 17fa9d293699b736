import type { StoreApi } from 'zustand/vanilla'

/** A store that others watch, and change only through the actions beside it. */
export type Watched<State> = Pick<StoreApi<State>, 'getState' | 'getInitialState' | 'subscribe'>

/** Gives a signal each time that it is called, and aborts the one before: the newest request wins. */
export function newestWins(lifetime?: AbortSignal): () => AbortSignal {
  let last: AbortController | undefined
  return () => {
    last?.abort()
    last = new AbortController()
    return anyOf(last.signal, lifetime)
  }
}

export function anyOf(signal: AbortSignal, other?: AbortSignal): AbortSignal {
  return other ? AbortSignal.any([signal, other]) : signal
}

/** Also ends when the signal aborts. */
export function until<State>(
  store: Watched<State>,
  holds: (state: State) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    if (holds(store.getState()) || signal?.aborted) return resolve()
    const end = (): void => {
      stop()
      resolve()
    }
    const stop = store.subscribe((state) => holds(state) && end())
    signal?.addEventListener('abort', end)
  })
}
