import type { Allocate } from '../core/buffers/allocate.ts'

export interface Progress {
  /** What is going on, for the user: "Finding row 9,999". */
  label: string
  done: number
  total: number
  unit: 'bytes' | 'rows' | 'files' | 'seconds'
}

/** Passed to all work that can take long. */
export interface Context {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
  /** Given by a pass that drops each result before it asks for the next. Nothing that a reader keeps may come from it. */
  allocate?: Allocate
}

const SLICE_MS = 12
let lastYield = 0

/** Await between pages of work: lets cancellations and other requests in, then throws if this work was cancelled. */
export async function checkpoint(context: Context): Promise<void> {
  if (performance.now() - lastYield > SLICE_MS) {
    // A message is a task like the cancellation itself, and unlike a timer it is never clamped or throttled.
    const { port1, port2 } = new MessageChannel()
    await new Promise((resolve) => {
      port1.onmessage = resolve
      port2.postMessage(null)
    })
    port1.close()
    lastYield = performance.now()
  }
  context.signal?.throwIfAborted()
}
