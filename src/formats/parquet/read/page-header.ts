import { checkSize, LIMITS } from '../../../core/limits.ts'
import { Encoding, PageType } from '../format.ts'
import { asCount, damaged } from './thrift.ts'
import { ThriftCursor, unlessMalformed } from './thrift-cursor.ts'
import type { ByteWindow } from './window.ts'

export interface PageHeader {
  type: number
  /** Where the page's stored bytes start and end in the file. */
  start: number
  end: number
  /** Once decompressed. */
  size: number
  /** Of the stored bytes, where the writer gave one. */
  crc?: number
  entries: number
  encoding: number
  repetitionEncoding: number
  definitionEncoding: number
  /** A version 2 page keeps its levels before the compressed part. */
  v2: { rows: number; repetitionBytes: number; definitionBytes: number; isCompressed: boolean } | null
}

/** Enough for a header, unless it holds long statistics. */
export const HEADER_BYTES = 512

export function isDataPage({ type }: PageHeader): boolean {
  return type === PageType.data || type === PageType.dataV2
}

export async function readPageHeader(window: ByteWindow, offset: number): Promise<PageHeader> {
  // A header does not say how long it is.
  for (let length = HEADER_BYTES; ; length *= 8) {
    const bytes = await window.readHeader(offset, length)
    const header = parsePageHeader(bytes, offset)
    if (header) return header
    if (bytes.length < length || length >= LIMITS.metadataBytes / 16) throw damaged("a page's header cannot be decoded")
  }
}

/** By field number. The details of a data, dictionary or version 2 page are integers too, but for `isCompressed`. */
interface Fields {
  page: (number | undefined)[]
  details: (number | undefined)[]
  isCompressed: boolean
}

/** The field that holds the details, by the page's type. */
const DETAILS = [5, 6, 7, 8]
const IS_COMPRESSED = 7

function fieldsOf(cursor: ThriftCursor): Fields {
  const fields: Fields = {
    page: [0, undefined, undefined, undefined, undefined],
    details: Array(7),
    isCompressed: true,
  }
  const { page, details } = fields
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    if (id < page.length) page[id] = cursor.integer()
    else if (id !== DETAILS[page[1]!]) cursor.skip()
    else if (cursor.isStruct()) {
      for (let inner = cursor.field(0); inner > 0; inner = cursor.field(inner)) {
        if (inner < IS_COMPRESSED) details[inner] = cursor.integer()
        else if (inner === IS_COMPRESSED) fields.isCompressed = !cursor.isFalse()
        else cursor.skip()
      }
    }
  }
  return fields
}

/** The header at `at` in `bytes`, which lie at `offset` in the file. Null if they end too soon or hold no structure. */
export function parsePageHeader(bytes: Uint8Array, offset: number, at = 0): PageHeader | null {
  const cursor = new ThriftCursor(bytes, at)
  const fields = unlessMalformed(() => fieldsOf(cursor))
  if (!fields) return null
  const { page, details, isCompressed } = fields
  const start = offset + cursor.at
  const size = asCount(page[2], "a page's size")
  checkSize('A decompressed page', size, LIMITS.pageBytes)
  const header: PageHeader = {
    type: asCount(page[1], "a page's type"),
    start,
    end: start + asCount(page[3], "a page's size"),
    size,
    crc: page[4],
    entries: 0,
    encoding: Encoding.plain,
    repetitionEncoding: Encoding.rle,
    definitionEncoding: Encoding.rle,
    v2: null,
  }
  if (!isDataPage(header) && header.type !== PageType.dictionary) return header

  header.entries = asCount(details[1], "a page's number of values")
  if (header.entries >= 2 ** 31) throw damaged("a page's number of values is invalid")
  if (header.type === PageType.data) {
    header.encoding = asCount(details[2], "a page's encoding")
    header.definitionEncoding = details[3] ?? Encoding.rle
    header.repetitionEncoding = details[4] ?? Encoding.rle
  } else if (isDataPage(header)) {
    header.encoding = asCount(details[4], "a page's encoding")
    const definitionBytes = asCount(details[5], "the size of a page's levels")
    const repetitionBytes = asCount(details[6], "the size of a page's levels")
    if (definitionBytes + repetitionBytes > Math.min(size, header.end - start))
      throw damaged("a page's levels are longer than the page")
    header.v2 = { rows: asCount(details[3], "a page's number of rows"), repetitionBytes, definitionBytes, isCompressed }
  }
  return header
}
