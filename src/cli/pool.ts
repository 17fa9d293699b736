import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs'
import type { Host } from '../jobs/pool/executor.ts'
import { createPool, type PoolWorker } from '../jobs/pool/pool.ts'
import { type CallServer, connectCalls } from '../jobs/pool/remote.ts'
import { openSource } from './open-source.ts'

function startWorker(): PoolWorker {
  // The build puts this entry beside the other chunks.
  const worker = new Worker(new URL(/* @vite-ignore */ './pool-worker.js', import.meta.url))
  const crashed = new Promise<never>((_, reject) => worker.once('error', reject))
  return { call: connectCalls(wrap<CallServer>(nodeEndpoint(worker)), crashed), stop: () => void worker.terminate() }
}

export async function withHost<T>(work: (host: Host) => Promise<T>): Promise<T> {
  const executor = createPool(availableParallelism(), startWorker)
  try {
    return await work({ openSource, executor })
  } finally {
    executor.close()
  }
}
