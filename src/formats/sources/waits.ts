import type { Progress } from '../context.ts'

// A server's demand to wait holds up every job that reads from it, and one download may serve several of them.

const watchers = new Set<(progress: Progress) => void>()

/** Reports each second of such a wait, until the function that it returns is called. */
export function watchWaits(watcher: (progress: Progress) => void): () => void {
  watchers.add(watcher)
  return () => void watchers.delete(watcher)
}

export function reportWait(progress: Progress): void {
  for (const watcher of watchers) watcher(progress)
}
