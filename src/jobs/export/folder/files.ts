import { BATCH_BYTES } from '../../../dataset/batches.ts'
import { within } from '../../../dataset/selection.ts'
import type { Context } from '../../../formats/context.ts'
import { filesOf, type Location, type OpenSource } from '../../../formats/sources/source.ts'
import { holdsPlainArrays } from '../../../formats/writers/targets.ts'
import { planExport } from '../plan.ts'
import { decidingText } from '../spec.ts'
import { writeExport } from '../write.ts'
import type { FolderFile, Part } from './part.ts'

export function shardFiles({ dataset, plan, outputs }: Part, openSource: OpenSource): FolderFile[] {
  const key = decidingText([plan?.spec, dataset.options])
  return dataset.shards.flatMap((shard, index): FolderFile[] => {
    const { name, rows } = outputs[index]
    if (name === null) return []
    if (!plan) return filesOf(shard.location).map((file) => copiedFile(file, file.name, openSource))
    const own = within(plan.rows, shard.firstRow, shard.firstRow + shard.rows)
    const write: FolderFile['write'] = async (sink, context, executor) => {
      // Each array file has shapes of its own.
      const { spec } = holdsPlainArrays(plan.spec.target) ? await planExport(dataset, plan.request, context, own) : plan
      return writeExport(
        dataset,
        { spec: { ...spec, index: plan.indexes[index] }, rows: own },
        sink,
        executor,
        context,
        shard,
      )
    }
    // Rules and choices of rows count through the data set, so a shard's place in it matters.
    return [{ name, source: shard.location, isShard: true, key: `${shard.firstRow} ${key}`, rows, write }]
  })
}

export function copiedFile(source: Location, name: string, openSource: OpenSource): FolderFile {
  const write: FolderFile['write'] = async (sink, context) => {
    const file = await openSource(source, context)
    try {
      for (let at = 0; at < file.length; at += BATCH_BYTES) {
        context.signal?.throwIfAborted()
        await sink([await file.read(at, Math.min(BATCH_BYTES, file.length - at), context)])
      }
      return { bytes: file.length, warnings: [] }
    } finally {
      await file.close?.()
    }
  }
  return { name, source, isShard: false, key: '', rows: 0, write }
}

export function madeFile(source: Location, content: (context: Context) => Promise<Uint8Array | string>): FolderFile {
  const write: FolderFile['write'] = async (sink, context) => {
    const made = await content(context)
    const bytes = typeof made === 'string' ? new TextEncoder().encode(made) : made
    await sink([bytes])
    return { bytes: bytes.length, warnings: [] }
  }
  return { name: source.name, source, isShard: false, key: null, rows: 0, write }
}
