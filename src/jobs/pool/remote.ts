import { proxy, type Remote, transfer } from 'comlink'
import type { Context, Progress } from '../../formats/context.ts'
import { watchWaits } from '../../formats/sources/waits.ts'

// An AbortSignal and a progress callback cannot be posted, so calls between threads carry an id in their place.

const PROGRESS_MS = 80

type Call = (request: never, context: Context) => Promise<unknown>
type Report = (id: number, progress: Progress) => void

export interface CallServer {
  listen(report: Report): void
  run(id: number, name: string, request: unknown): Promise<unknown>
  cancel(id: number): void
}

/** Marks buffers of a request or an answer to be moved rather than copied. They must not be shared with any cache. */
export function moving<T>(message: T, buffers: ArrayBufferLike[]): T {
  return transfer(message, [...new Set(buffers)] as ArrayBuffer[])
}

export function serveCalls(calls: Record<string, Call>): CallServer {
  const running = new Map<number, AbortController>()
  let report: Report | undefined
  return {
    listen: (listener) => void (report = listener),
    cancel: (id) => running.get(id)?.abort(),
    async run(id, name, request) {
      const controller = new AbortController()
      running.set(id, controller)
      let reported = performance.now()
      const onProgress = (progress: Progress): void => {
        if (performance.now() - reported < PROGRESS_MS) return
        reported = performance.now()
        report?.(id, progress)
      }
      const stopWatching = watchWaits((progress) => report?.(id, progress))
      try {
        return await calls[name](request as never, { signal: controller.signal, onProgress })
      } finally {
        stopWatching()
        running.delete(id)
      }
    },
  }
}

export type RemoteCall = (name: string, request: unknown, context: Context) => Promise<unknown>

/** A cancelled call rejects even if its answer was on the way, so a stale answer never arrives. */
export function connectCalls(server: Remote<CallServer>, crashed: Promise<never>): RemoteCall {
  const listeners = new Map<number, { onProgress: Context['onProgress']; fail(error: unknown): void }>()
  let failure: unknown
  let lastId = 0
  crashed.catch((error: unknown) => {
    failure = error
    for (const listener of listeners.values()) listener.fail(error)
  })
  void server.listen(proxy((id, progress) => listeners.get(id)?.onProgress?.(progress)))

  return async (name, request, { signal, onProgress }) => {
    if (failure) throw failure
    signal?.throwIfAborted()
    const id = ++lastId
    const cancel = (): void => void server.cancel(id)
    signal?.addEventListener('abort', cancel)
    try {
      return await new Promise((resolve, fail) => {
        listeners.set(id, { onProgress, fail })
        server.run(id, name, request).then(resolve, fail)
      }).finally(() => signal?.throwIfAborted())
    } finally {
      listeners.delete(id)
      signal?.removeEventListener('abort', cancel)
    }
  }
}
