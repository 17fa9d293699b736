import { allocateNew, reusing } from '../../core/buffers/allocate.ts'
import type { Piece } from '../../dataset/batches.ts'
import type { ShardFile } from '../../dataset/dataset.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'
import type { Context } from '../../formats/context.ts'
import { createWriter } from '../../formats/writers/create.ts'
import type { Writer } from '../../formats/writers/writer.ts'
import { moving } from '../pool/remote.ts'
import type { Workbench } from '../pool/workbench.ts'
import { arrange } from './arrange.ts'
import { type BatchResult, encodeBatch } from './batch.ts'
import type { ExportSpec } from './spec.ts'

interface Input {
  /** `model` is the file whose schema the output follows. */
  job: { id: number; spec: ExportSpec; model: ShardFile }
  pieces: Piece[]
  spare?: ArrayBuffer
}

/** Encodes a batch in a pool worker. The result is one chunk, in `spare` if it fits. */
export function exportTask({ open, scratch }: Workbench): (input: Input, context: Context) => Promise<BatchResult> {
  let encoder: { id: number; writer: Writer } | undefined
  return async ({ job: { id, spec, model }, pieces, spare }, context) => {
    if (encoder?.id !== id) {
      const { schema } = arrange(await open(model, context), spec)
      encoder = { id, writer: await createWriter(spec.target, schema, spec.codec, []) }
    }
    const pass = { ...context, allocate: scratch.renew() }
    const result = await encodeBatch(pieces, spec, encoder.writer, ({ file }) => open(file, context), pass)
    // The chunks lie in scratch memory and cached pages, which cannot leave this thread.
    const bytes = concatBytes(result.encoded.chunks, reusing(allocateNew, spare && new Uint8Array(spare)))
    return moving({ ...result, encoded: { ...result.encoded, chunks: [bytes] } }, [bytes.buffer])
  }
}
