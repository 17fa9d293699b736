import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { Executor } from './executor.ts'

/** Of the files' own bytes. Less is read sooner than a worker starts. */
const POOL_BYTES = 8 * 2 ** 20
/** Each worker opens the file for itself, and a column then takes as long as this many bytes of values. */
const FIELD_BYTES = 2 ** 16

/** Whether a table is so wide, for the bytes to be read of it, that workers would mostly be opening it. */
export function isMostlySchema({ info }: Dataset, bytes: number): boolean {
  return info.fields.length * FIELD_BYTES > bytes
}

/** The executor, warmed, if reading so many bytes of these data sets is worth its workers. */
export function poolFor(executor: Executor | undefined, datasets: Dataset[], bytes: number): Executor | null {
  // Each worker would fetch a remote file's pages and index for itself.
  const isWorthWorkers =
    bytes > POOL_BYTES && datasets.every((one) => one.shards[0].location.kind !== 'url' && !isMostlySchema(one, bytes))
  if (!isWorthWorkers || !executor || executor.width < 2) return null
  executor.warm?.()
  return executor
}

export interface Fold<Batch, Result> {
  batches(context: Context): AsyncIterable<Batch>
  fold(batch: Batch, context: Context): Promise<Result>
  merge(result: Result, batch: Batch): void
}

/** Keeps the pool busy with batches, and merges them in order, so that the result never depends on timing. */
export async function foldInOrder<Batch, Result>(
  job: Fold<Batch, Result>,
  pool: Executor | null,
  { signal }: Context,
): Promise<void> {
  const stop = new AbortController()
  const context = { signal: AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]) }
  const flying: { batch: Batch; result: Promise<Result> }[] = []
  const mergeOldest = async (): Promise<void> => {
    const { batch, result } = flying.shift()!
    job.merge(await result, batch)
  }
  try {
    for await (const batch of job.batches(context)) {
      const result = job.fold(batch, context)
      // A failure is thrown when its turn comes.
      result.catch(() => {})
      flying.push({ batch, result })
      if (flying.length >= (pool ? 2 * pool.width : 1)) await mergeOldest()
    }
    while (flying.length > 0) await mergeOldest()
  } finally {
    stop.abort()
  }
}
