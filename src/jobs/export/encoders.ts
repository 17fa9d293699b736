// Two places to encode a file's batches. Each uses a batch's memory again once the batch has been written.
import { Scratch } from '../../core/buffers/scratch.ts'
import { editsValues } from '../../core/recipe/arithmetic.ts'
import type { Context } from '../../formats/context.ts'
import { CONTAINERS } from '../../formats/containers.ts'
import type { Writer } from '../../formats/writers/writer.ts'
import type { Dataset, OpenFile, Shard } from '../../dataset/dataset.ts'
import type { Executor } from '../pool/executor.ts'
import { moving } from '../pool/remote.ts'
import { type BatchResult, encodeBatch } from './batch.ts'
import { type PieceBatch, BATCH_BYTES, type Piece, SCRATCH_BYTES } from '../../dataset/batches.ts'
import type { ExportSpec } from './spec.ts'

export interface LentBatch extends BatchResult {
  release: () => void
}

export interface BatchEncoder {
  /** How many batches it should hold while an earlier one is written, so that it never waits. */
  ahead: number
  encode(batch: PieceBatch): Promise<LentBatch>
}

/** On this thread, one batch after another. */
export function localEncoder(dataset: Dataset, spec: ExportSpec, writer: Writer, context: Context): BatchEncoder {
  const idle: Scratch[] = []
  const open = (piece: Piece): Promise<OpenFile> => dataset.shards[piece.shard].open(context)
  let previous: Promise<LentBatch> | undefined
  const encode = async ({ pieces, bytes }: PieceBatch): Promise<LentBatch> => {
    // A folder may hold thousands of small files, and none of them should reserve memory for a next batch.
    const scratch = idle.pop() ?? new Scratch(bytes < BATCH_BYTES ? 0 : SCRATCH_BYTES)
    // A sequential writer keeps parts of what it is given.
    const pass = writer.sequential ? context : { ...context, allocate: scratch.renew() }
    return { ...(await encodeBatch(pieces, spec, writer, open, pass)), release: () => void idle.push(scratch) }
  }
  return { ahead: 1, encode: (batch) => (previous = previous?.then(() => encode(batch)) ?? encode(batch)) }
}

/** `model` is the file whose schema the output follows. */
export function pooledEncoder(spec: ExportSpec, model: Shard, executor: Executor, context: Context): BatchEncoder {
  const job = { id: Math.random(), spec, model: model.file }
  const spares: ArrayBuffer[] = []
  return {
    ahead: executor.width + 1,
    async encode({ pieces }) {
      const spare = spares.splice(-1)
      const result = await executor.run('exportBatch', moving({ job, pieces, spare: spare[0] }, spare), context)
      return { ...result, release: () => void spares.push(result.encoded.chunks[0].buffer as ArrayBuffer) }
    },
  }
}

/**
 * Whether the work is little more than copying, which one thread does as fast as the output takes it. In a browser it
 * never is, since reading and writing take the thread's own time.
 */
export function isCopyBound({ info, shards }: Dataset, { target, codec, columns }: ExportSpec): boolean {
  const isPlain =
    !CONTAINERS[info.format].paged && !CONTAINERS[target].paged && info.codec === 'none' && codec === 'none'
  return (
    isPlain &&
    shards[0].location.kind === 'path' &&
    columns.every(
      ({ type, before, recipe }) => type !== 'image' && !editsValues(recipe) && (before.cells ?? 'bytes') === 'bytes',
    )
  )
}
