import { UserError } from '../../core/errors.ts'
import type { ArrayData } from '../arrow/array.ts'
import { andBits } from '../arrow/bitmap.ts'
import { concatArrays } from '../arrow/concat.ts'
import { metadataText } from '../arrow/metadata.ts'
import { emptyArray } from '../arrow/take.ts'
import { fieldAt } from '../arrow/types.ts'
import { checkpoint, type Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import { type Codec, EVEN_ENOUGH_BYTES, type FieldPath, type Table } from '../table.ts'
import { type Block, PARALLEL_READS, readFileDirectory, readStreamDirectory } from './directory.ts'
import { damaged } from './flatbuffer.ts'
import { FILE_MAGIC } from './message.ts'
import { readArray, readValidity } from './read-array.ts'
import { BatchStore } from './store.ts'
import { bytesOfArray, bytesOfRows } from './weigh.ts'

const FEATHER_V1_MAGIC = 'FEA1'

/** Opens an Arrow IPC file, which is also what Feather V2 is, or an IPC stream. */
export async function openIpc(source: ByteSource, context: Context): Promise<Table> {
  const magic = metadataText(await source.read(0, Math.min(source.length, FILE_MAGIC.length), context))
  if (magic.startsWith(FEATHER_V1_MAGIC))
    throw new UserError('Feather V1 is not supported; save the file again with pyarrow.feather.write_feather')
  const format = magic === FILE_MAGIC ? 'arrow' : 'arrows'
  const directory = await (format === 'arrow' ? readFileDirectory : readStreamDirectory)(source, context)
  const { schema } = directory
  const store = new BatchStore(source, directory, format)
  const blocks = directory.blocks.filter((block) => !block.dictionary && block.rows > 0)
  let rows = 0
  const ends = blocks.map((block) => (rows += block.rows))
  if (!Number.isSafeInteger(rows)) throw damaged('its row count is impossibly large')

  function batchOf(row: number): number {
    let [low, high] = [0, ends.length - 1]
    while (low < high) {
      const middle = (low + high) >>> 1
      if (ends[middle] <= row) low = middle + 1
      else high = middle
    }
    return low
  }

  /** The part of rows `start` to `end` that lies in one batch. */
  async function readPart(
    index: number,
    path: FieldPath,
    start: number,
    end: number,
    context: Context,
  ): Promise<ArrayData> {
    const base = ends[index] - blocks[index].rows
    const [from, to] = [Math.max(start, base) - base, Math.min(end, ends[index]) - base]
    const batch = await store.batch(blocks[index], context)
    const reader = store.reader(batch, context)
    let [stored, above] = [batch.columns[path[0]], null as Uint8Array | null]
    for (const child of path.slice(1)) {
      above = andBits(above, await readValidity(reader, stored, from, to), to - from)
      stored = stored.children[child]
    }
    const array = await readArray(reader, stored, from, to)
    return { ...array, validity: andBits(above, array.validity, array.length) }
  }

  return {
    format,
    schema,
    rows,
    codec: mainCodec(blocks),
    unreadable: new Map(),
    async read(path, start, end, context) {
      if (start >= end) return emptyArray(fieldAt(schema, path).type)
      const parts: ArrayData[] = []
      const stop = batchOf(end - 1) + 1
      for (let first = batchOf(start); first < stop; first += PARALLEL_READS) {
        await checkpoint(context)
        const length = Math.min(PARALLEL_READS, stop - first)
        const reads = Array.from({ length }, (_, index) => readPart(first + index, path, start, end, context))
        parts.push(...(await Promise.all(reads)))
      }
      return concatArrays(parts)
    },
    async mayHaveNulls(path, context) {
      for (const block of blocks) {
        let arrays = (await store.batch(block, context)).columns
        for (const index of path) {
          if (arrays[index].validity) return true
          arrays = arrays[index].children
        }
      }
      return false
    },
    async weigh(path, row, context, until) {
      if (rows === 0) return { end: 0, bytesPerRow: 0 }
      const index = batchOf(row)
      const batch = await store.batch(blocks[index], context)
      const stored = path.slice(1).reduce((array, child) => array.children[child], batch.columns[path[0]])
      const reader = store.reader(batch, { signal: context.signal })
      const end = ends[index]
      const base = end - blocks[index].rows
      const whole = await bytesOfArray(reader, stored)
      if (until === undefined || whole <= EVEN_ENOUGH_BYTES) return { end, bytesPerRow: whole / (end - base) }
      return { end, bytesPerRow: (await bytesOfRows(reader, stored, row - base, until - base)) / (until - row) }
    },
  }
}

function mainCodec(blocks: Block[]): Codec {
  const bytes = new Map<Codec, number>([['none', 0]])
  for (const { codec, bodyLength } of blocks) bytes.set(codec, (bytes.get(codec) ?? 0) + bodyLength)
  return [...bytes].reduce((most, entry) => (entry[1] > most[1] ? entry : most))[0]
}
