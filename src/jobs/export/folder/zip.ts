import { makeZip } from 'client-zip'
import type { Context } from '../../../formats/context.ts'
import type { FolderFile } from './part.ts'
import type { Executor } from '../../pool/executor.ts'
import type { Warning } from '../warnings.ts'
import type { Sink, Written } from '../sink.ts'

/** A page can save only one file in every browser, so a folder is streamed into an uncompressed zip. */
export async function writeZip(
  files: FolderFile[],
  sink: Sink,
  executor: Executor,
  context: Context,
): Promise<Written> {
  const total = files.reduce((rows, file) => rows + file.rows, 0)
  const warnings = new Set<Warning>()
  const entries = function* (): Generator<{ name: string; input: ReadableStream<Uint8Array> }> {
    let before = 0
    for (const file of files) {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
      const writer = writable.getWriter()
      const start = before
      const fill = async (): Promise<void> => {
        const written = await file.write(
          async (chunks) => {
            for (const chunk of chunks) await writer.write(chunk.slice())
          },
          {
            ...context,
            onProgress: (progress) =>
              context.onProgress?.(file.isShard ? { ...progress, done: start + progress.done, total } : progress),
          },
          executor,
        )
        for (const warning of written.warnings) warnings.add(warning)
        await writer.close()
      }
      fill().catch((error: unknown) => writer.abort(error))
      yield { name: file.name, input: readable }
      before += file.rows
    }
  }

  let bytes = 0
  await makeZip(entries()).pipeTo(new WritableStream({ write: (chunk) => ((bytes += chunk.length), sink([chunk])) }))
  return { bytes, warnings: [...warnings] }
}
