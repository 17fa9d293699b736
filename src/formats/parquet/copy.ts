// A chunk that an export does not change is handed on page by page, as it is stored.
import { DataType } from 'apache-arrow'
import { checkpoint, type Context } from '../context.ts'
import { Encoding, PageType } from './format.ts'
import type { Node } from './node.ts'
import type { Column } from './read/column.ts'
import type { ChunkInfo } from './read/footer.ts'
import { checksumOf } from './read/page.ts'
import { isDataPage, readPageHeader } from './read/page-header.ts'
import type { PageIndex } from './read/page-index.ts'
import { ByteWindow } from './read/window.ts'
import type { ChunkNote } from './write/chunk.ts'
import type { ColumnPlan } from './write/schema.ts'

export interface EncodedChunk {
  /** From the top-level field to the leaf. */
  nodes: Node[]
  column: Column
  info: ChunkInfo
  index(context: Context): Promise<PageIndex>
}

const PART_BYTES = 2 ** 23

/** The types whose stored values mean the same under any writer's annotation. */
const PLAIN_TYPES = ['isInt', 'isFloat', 'isBool', 'isUtf8', 'isLargeUtf8', 'isBinary', 'isLargeBinary'] as const

/** Whether the chunk's levels and values are what a writer of this plan and codec would store. */
export function fitsPlan({ nodes, column, info }: EncodedChunk, plan: ColumnPlan, codec: number): boolean {
  const hasSameLevels =
    nodes.length === plan.nodes.length && nodes.every(({ defined }, depth) => defined === plan.nodes[depth].defined)
  const isPlain = PLAIN_TYPES.some((is) => DataType[is](column.leaf.field.type))
  // Some readers lose null fixed-size lists, and only decoding tells whether to warn of that.
  const mayWarn = info.nulls !== 0 && nodes.some(({ layout }) => layout.kind === 'fixedList')
  return (
    hasSameLevels && isPlain && !mayWarn && column.storage.physical === plan.storage.physical && info.codec === codec
  )
}

/** Goes by the pages' own headers, since some writers misstate a chunk's size. */
export async function copyChunk(
  chunk: EncodedChunk,
  write: (parts: Uint8Array[]) => Promise<void>,
  context: Context,
): Promise<ChunkNote> {
  const { column, info } = chunk
  const index = await chunk.index(context)
  const window = new ByteWindow(column.source, context)
  window.horizon = info.start + info.storedBytes
  const encodings = new Set<number>([Encoding.rle])
  const note: ChunkNote = { pages: [], encodings: [], entries: 0, storedBytes: 0, plainBytes: 0 }
  const parts: Uint8Array[] = []
  let written = info.start
  for (let offset = info.start; note.entries < info.entries; offset = info.start + note.storedBytes) {
    await checkpoint(context)
    const header = await readPageHeader(window, offset)
    if (isDataPage(header)) {
      const firstRow = header.entries > 0 ? index.rowStarting(note.pages.length, offset, note.entries) : null
      if (firstRow === null) note.splitsRows = true
      note.pages.push({ offset: note.storedBytes, size: header.end - offset, firstRow: firstRow ?? 0 })
      note.entries += header.entries
    }
    if (header.type === PageType.dictionary) encodings.add(Encoding.plain)
    else encodings.add(header.encoding).add(header.definitionEncoding).add(header.repetitionEncoding)
    note.storedBytes += header.end - offset
    note.plainBytes += header.start - offset + header.size
    const checksum = await checksumOf(header)
    for (let at = offset; at < header.end;) {
      const part = await window.read(at, Math.min(PART_BYTES, header.end - at))
      checksum?.add(at - header.start, part)
      parts.push(part)
      at += part.length
      if (at - written < PART_BYTES) continue
      await write(parts.splice(0))
      written = at
    }
  }
  await write(parts)
  const statistics = info.nulls === undefined ? undefined : { field_3: BigInt(info.nulls) }
  return { ...note, encodings: [...encodings], statistics, byteArrayBytes: info.byteArrayBytes }
}
