import type { Executor } from '../jobs/pool/executor.ts'
import { createPool, type PoolWorker } from '../jobs/pool/pool.ts'
import { connectWorker } from './connect.ts'

function startWorker(): PoolWorker {
  const worker = new Worker(new URL('./pool-main.ts', import.meta.url), { type: 'module' })
  return { call: connectWorker(worker), stop: () => worker.terminate() }
}

/** Workers start only if the work calls for them, and end with it. */
export async function withPool<Result>(work: (executor: Executor) => Promise<Result>): Promise<Result> {
  const executor = createPool(navigator.hardwareConcurrency, startWorker)
  try {
    return await work(executor)
  } finally {
    executor.close()
  }
}
