// A file may have tens of thousands of small chunks. Each is decoded whole, with no index, no cache and no waiting.
import { type Allocate, allocateNew, reusing } from '../../../core/buffers/allocate.ts'
import type { Decompress } from '../../codecs/index.ts'
import type { Context } from '../../context.ts'
import type { ByteSource } from '../../sources/source.ts'
import { PageType } from '../format.ts'
import type { Column } from './column.ts'
import type { ChunkInfo, RowGroup } from './footer.ts'
import { sliceLevels } from './levels.ts'
import { type DataPage, decodeDataPage, decodeDictionaryPage } from './page.ts'
import { isDataPage, parsePageHeader } from './page-header.ts'
import type { DictionaryPage, TakeSlice } from './page-values.ts'

/** The rows `from` to `to` of a row group, in one column. */
export interface Part {
  group: RowGroup
  info: ChunkInfo
  from: number
  to: number
}

/** A chunk up to this size is one read, and its offset index would be a second. */
export const SMALL_CHUNK = 2 ** 16
/** A few rows are better served by the cache, since their neighbours are often wanted next. */
const LEAST_SHARE = 1 / 4
/** Chunks this close share a read, up to a block. */
const NEAR_BYTES = 2 ** 14
const BLOCK_BYTES = 2 ** 20

/** Each serves one chunk after another, whatever its file. */
const inflated = { dictionary: reusing(allocateNew), page: reusing(allocateNew) }

export function isSmall({ group, info, from, to }: Part): boolean {
  return info.storedBytes <= SMALL_CHUNK && info.plainBytes <= BLOCK_BYTES && to - from >= LEAST_SHARE * group.rows
}

/** Some bytes of the file, from `start`. */
export interface Block {
  start: number
  bytes: Uint8Array
}

export function holds({ start, bytes }: Block, info: ChunkInfo): boolean {
  return info.start >= start && info.start + info.storedBytes <= start + bytes.length
}

/** The chunk of `parts[first]`, and the small ones that follow close behind, as far as the file goes. */
export async function readBlock(source: ByteSource, parts: Part[], first: number, context: Context): Promise<Block> {
  const start = Math.min(parts[first].info.start, source.length)
  let end = start
  for (let at = first; at < parts.length && end - start < BLOCK_BYTES; at++) {
    const { info } = parts[at]
    if (!isSmall(parts[at]) || info.start < end || info.start > end + NEAR_BYTES) break
    end = info.start + info.storedBytes
  }
  return { start, bytes: await source.read(start, Math.min(end, source.length) - start, context) }
}

/** False, with nothing handed over, for a chunk that has checksums or is not as the footer says. */
export function takeWhole(part: Part, block: Block, column: Column, decompress: Decompress, take: TakeSlice): boolean {
  const { group, info, from, to } = part
  // The values of an Arrow dictionary are kept until the read ends.
  const lend = (memory: Allocate): Allocate | undefined =>
    column.leaf.layout.kind === 'dictionary' ? undefined : memory
  const pages: DataPage[] = []
  let dictionary: DictionaryPage | null = null
  let rows = 0
  for (let at = info.start - block.start, entries = 0; entries < info.entries;) {
    const header = parsePageHeader(block.bytes, 0, at)
    if (!header || header.crc !== undefined || header.end > block.bytes.length || header.size > BLOCK_BYTES)
      return false
    const body = block.bytes.subarray(header.start, header.end)
    if (isDataPage(header)) {
      const page = decodeDataPage(body, header, column, decompress, pages.length > 0 ? undefined : lend(inflated.page))
      if (('encoded' in page.values && !dictionary) || (pages.length === 0 && page.lead > 0)) return false
      pages.push(page)
      rows += page.rows
      entries += header.entries
    } else if (header.type === PageType.dictionary && at === info.start - block.start)
      dictionary = decodeDictionaryPage(body, header, column, decompress, lend(inflated.dictionary))
    else return false
    at = header.end
  }
  if (rows !== group.rows) return false
  let before = 0
  for (const page of pages) {
    if (before <= to && before + page.rows >= from)
      take(sliceLevels(page.levels, column.leaf.defined, from - before, to - before), page.values, dictionary)
    before += page.rows
  }
  return true
}
