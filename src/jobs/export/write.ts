import { checkpoint, type Context } from '../../formats/context.ts'
import { createWriter } from '../../formats/writers/create.ts'
import { BATCH_BYTES } from '../../dataset/batches.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset, Shard } from '../../dataset/dataset.ts'
import type { Executor } from '../pool/executor.ts'
import { isMostlySchema } from '../pool/in-order.ts'
import { arrange } from './arrange.ts'
import { type ExportBatch, exportBatches } from './copies.ts'
import { type BatchEncoder, isCopyBound, type LentBatch, localEncoder, pooledEncoder } from './encoders.ts'
import type { ExportPlan } from './plan.ts'
import type { Sink, Written } from './sink.ts'
import type { ExportSpec } from './spec.ts'

interface Encoders {
  local: BatchEncoder
  pooled: BatchEncoder | null
}

/** Below this, starting workers takes longer than the work. */
const POOL_BYTES = 8 * 2 ** 20
/** A larger batch, which is one huge row, is in flight alone and on this thread: a worker would hand back a copy. */
const ALONE_BYTES = 2 ** 28
/** Each column of a batch has headers and a place in the footer, so a very wide table gets larger batches. */
const WIDE = { fieldBytes: 2 ** 13, mostBytes: 2 ** 26 }

/**
 * Writes the planned rows as one file, with a bounded number of batches in flight.
 * `shard` is given where the file mirrors that one shard, whose own metadata it then keeps.
 */
export async function writeExport(
  dataset: Dataset,
  { spec, rows }: Pick<ExportPlan, 'spec' | 'rows'>,
  sink: Sink,
  executor: Executor | undefined,
  outer: Context,
  shard?: Shard,
): Promise<Written> {
  if (spec.named) {
    const { writeArrays } = await import('./arrays/write.ts')
    return { bytes: await writeArrays(dataset, { spec, rows }, sink, outer), warnings: [] }
  }
  const failure = new AbortController()
  const context = { signal: AbortSignal.any([failure.signal, ...(outer.signal ? [outer.signal] : [])]) }
  const model = shard ?? dataset.shards[0]
  // A folder of arrays with one sample each stays one.
  const rowAxis = shard && dataset.info.format === spec.target && dataset.info.rowsAxis !== 'on' ? [] : [rows.count]
  const npyShape = TARGETS[spec.target].bareArray ? [...rowAxis, ...(spec.columns[0].layout.shape as number[])] : []
  const { schema } = arrange(await model.open(context), spec)
  const writer = await createWriter(spec.target, schema, spec.codec, npyShape)

  const encodersOf = async (own: ExportSpec): Promise<Encoders> => {
    const ownSchema = arrange(await model.open(context), own).schema
    const ownWriter = own === spec ? writer : await createWriter(spec.target, ownSchema, spec.codec, [])
    // Each worker would fetch a remote file's pages and index for itself.
    const isShareable = !writer.sequential && model.location.kind !== 'url' && !isCopyBound(dataset, own)
    const pooled = isShareable && executor && executor.width > 1 ? pooledEncoder(own, model, executor, context) : null
    return { local: localEncoder(dataset, own, ownWriter, context), pooled }
  }
  const encoders = new Map<ExportSpec, Encoders>()
  const encoderFor = async ({ spec: own, rows: count, bytes }: ExportBatch): Promise<BatchEncoder> => {
    if (!encoders.has(own)) encoders.set(own, await encodersOf(own))
    const { local, pooled } = encoders.get(own)!
    const worthWorkers = count < rows.count || bytes >= POOL_BYTES || (shard && dataset.info.bytes > BATCH_BYTES)
    const isBetterHere = bytes > ALONE_BYTES || isMostlySchema(dataset, (bytes * rows.count) / count)
    return pooled && worthWorkers && !isBetterHere ? pooled : local
  }

  const batchBytes = Math.max(BATCH_BYTES, Math.min(schema.fields.length * WIDE.fieldBytes, WIDE.mostBytes))
  const inFlight: Promise<LentBatch & Pick<ExportBatch, 'copies'>>[] = []
  const withNulls = new Set<string>()
  let done = 0
  let bytes = 0
  const write = async (chunks: Uint8Array[]): Promise<void> => {
    for (const chunk of chunks) bytes += chunk.length
    await sink(chunks)
    await checkpoint(context)
    outer.onProgress?.({ label: 'Writing', done, total: rows.count, unit: 'rows' })
  }
  const writeOldest = async (): Promise<void> => {
    const { encoded, nullFixedLists, release, copies } = await inFlight.shift()!
    if (TARGETS[spec.target].losesNullLists) for (const name of nullFixedLists) withNulls.add(name)
    done += encoded.rows
    await (copies ? writer.copier!.append(encoded, copies, write, context) : write(writer.append(encoded)))
    release()
  }
  const writeAll = async (): Promise<void> => {
    while (inFlight.length > 0) await writeOldest()
  }

  try {
    await write(writer.begin())
    for await (const batch of exportBatches(
      { dataset, rows, spec, schema, copier: writer.copier, batchBytes },
      context,
    )) {
      const isAlone = batch.bytes > ALONE_BYTES
      if (isAlone) await writeAll()
      const encoder = await encoderFor(batch)
      const result = encoder.encode(batch).then((lent) => ({ ...lent, copies: batch.copies }))
      // Its failure is met in order, in `writeOldest`.
      result.catch(() => {})
      if (inFlight.push(result) > (isAlone ? 0 : encoder.ahead)) await writeOldest()
    }
    await writeAll()
    await write(await writer.finish())
    return { bytes, warnings: Array.from(withNulls, (column) => ({ kind: 'nullRows', column })) }
  } finally {
    if (inFlight.length > 0) failure.abort()
    await Promise.allSettled(inFlight)
  }
}
