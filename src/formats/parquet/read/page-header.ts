import { checkSize, LIMITS } from '../../../core/limits.ts'
import { Encoding, PageType } from '../format.ts'
import { asCount, asNumber, asStruct, damaged, parseThrift } from './thrift.ts'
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

/** `bytes` lie at `offset` in the file. Null if they end too soon or hold no structure. */
export function parsePageHeader(bytes: Uint8Array, offset: number): PageHeader | null {
  const parsed = parseThrift(bytes)
  if (!parsed) return null
  const page = parsed.value
  const start = offset + parsed.size
  const size = asCount(page.field_2, "a page's size")
  checkSize('A decompressed page', size, LIMITS.pageBytes)
  const header: PageHeader = {
    type: asCount(page.field_1, "a page's type"),
    start,
    end: start + asCount(page.field_3, "a page's size"),
    size,
    crc: asNumber(page.field_4),
    entries: 0,
    encoding: Encoding.plain,
    repetitionEncoding: Encoding.rle,
    definitionEncoding: Encoding.rle,
    v2: null,
  }
  if (!isDataPage(header) && header.type !== PageType.dictionary) return header

  const isV1 = header.type === PageType.data
  const details = asStruct(isV1 ? page.field_5 : isDataPage(header) ? page.field_8 : page.field_7) ?? {}
  header.entries = asCount(details.field_1, "a page's number of values")
  if (header.entries >= 2 ** 31) throw damaged("a page's number of values is invalid")
  if (isV1) {
    header.encoding = asCount(details.field_2, "a page's encoding")
    header.definitionEncoding = asNumber(details.field_3) ?? Encoding.rle
    header.repetitionEncoding = asNumber(details.field_4) ?? Encoding.rle
  } else if (isDataPage(header)) {
    header.encoding = asCount(details.field_4, "a page's encoding")
    const definitionBytes = asCount(details.field_5, "the size of a page's levels")
    const repetitionBytes = asCount(details.field_6, "the size of a page's levels")
    if (definitionBytes + repetitionBytes > Math.min(size, header.end - start))
      throw damaged("a page's levels are longer than the page")
    const rows = asCount(details.field_3, "a page's number of rows")
    header.v2 = { rows, repetitionBytes, definitionBytes, isCompressed: details.field_7 !== false }
  }
  return header
}
