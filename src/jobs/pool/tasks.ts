import { allocateNew, reusing } from '../../core/buffers/allocate.ts'
import { Scratch } from '../../core/buffers/scratch.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'
import type { Context } from '../../formats/context.ts'
import type { ByteSource, Location, OpenSource } from '../../formats/sources/source.ts'
import { createWriter } from '../../formats/writers/create.ts'
import type { Writer } from '../../formats/writers/writer.ts'
import type { OpenFile, OpenOptions } from '../../dataset/dataset.ts'
import { arrange } from '../export/arrange.ts'
import { type BatchResult, encodeBatch } from '../export/batch.ts'
import { type Piece, SCRATCH_BYTES } from '../export/pieces.ts'
import { openFile } from '../../dataset/open.ts'
import { moving } from './remote.ts'
import type { ExportSpec } from '../export/spec.ts'

interface ExportJob {
  id: number
  spec: ExportSpec
  options: OpenOptions
  /** The file whose schema the output follows. */
  model: Location
}

export interface Tasks {
  /** The result is one chunk, in `spare` if it fits. */
  exportBatch(input: { job: ExportJob; pieces: Piece[]; spare?: ArrayBuffer }, context: Context): Promise<BatchResult>
}

export type TaskName = keyof Tasks
export type TaskInput<Name extends TaskName> = Parameters<Tasks[Name]>[0]
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>

/**
 * What a pool worker does. A task reads its own rows, so only finished bytes cross between threads. Its result depends
 * on its input alone; the last file and writer are kept only so that the next task need not make them again.
 */
export function createTasks(openSource: OpenSource): Record<TaskName, Tasks[TaskName]> {
  let last: { key: string; source: ByteSource; file: OpenFile } | undefined
  let encoder: { id: number; writer: Writer } | undefined
  const scratch = new Scratch(SCRATCH_BYTES)
  let queue: Promise<unknown> = Promise.resolve()

  async function open({ id, options }: ExportJob, location: Location, context: Context): Promise<OpenFile> {
    const key = `${id} ${location.name}`
    if (last?.key === key) return last.file
    await last?.source.close?.()
    last = undefined
    const source = await openSource(location, context)
    last = { key, source, file: await openFile(source, options, context) }
    return last.file
  }

  const exportBatch: Tasks['exportBatch'] = async ({ job, pieces, spare }, context) => {
    const { id, spec } = job
    if (encoder?.id !== id) {
      const { schema } = arrange(await open(job, job.model, context), spec)
      encoder = { id, writer: await createWriter(spec.target, schema, spec.codec, []) }
    }
    const openPiece = (piece: Piece): Promise<OpenFile> => open(job, piece.location, context)
    const pass = { ...context, allocate: scratch.renew() }
    const result = await encodeBatch(pieces, spec, encoder.writer, openPiece, pass)
    // The chunks lie in scratch memory and cached pages, which cannot leave this thread.
    const bytes = concatBytes(result.encoded.chunks, reusing(allocateNew, spare && new Uint8Array(spare)))
    return moving({ ...result, encoded: { ...result.encoded, chunks: [bytes] } }, [bytes.buffer])
  }

  return {
    exportBatch(input, context) {
      const result = queue.then(() => exportBatch(input, context))
      queue = result.catch(() => {})
      return result
    },
  }
}
