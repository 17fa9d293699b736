import type { Executor } from './executor.ts'
import type { RemoteCall } from './remote.ts'
import type { TaskOutput } from './tasks.ts'

export interface PoolWorker {
  call: RemoteCall
  stop(): void
}

/** More workers than this wait for the disk, and each holds its own batches in memory. */
const MOST_WORKERS = 8

/** Starts workers as they are needed, up to one a core, and gives each task to the least busy. */
export function createPool(cores: number, start: () => PoolWorker): Executor & { close(): void } {
  const width = Math.min(cores, MOST_WORKERS)
  const workers: (PoolWorker & { busy: number })[] = []
  return {
    width,
    warm() {
      while (workers.length < width) workers.push({ ...start(), busy: 0 })
    },
    async run(name, input, context) {
      if (workers.length < width && workers.every(({ busy }) => busy > 0)) workers.push({ ...start(), busy: 0 })
      const worker = workers.reduce((least, other) => (other.busy < least.busy ? other : least))
      worker.busy++
      try {
        return (await worker.call(name, input, context)) as TaskOutput<typeof name>
      } finally {
        worker.busy--
      }
    },
    close: () => workers.splice(0).forEach((worker) => worker.stop()),
  }
}
