import { UserError } from '../../../core/errors.ts'
import { checkSize, LIMITS } from '../../../core/limits.ts'
import type { Context } from '../../context.ts'
import { cutShort } from '../../damage.ts'
import type { ByteSource } from '../../sources/source.ts'
import { CODECS, MAGIC, type SchemaElement, type Thrift } from '../format.ts'
import { asCount, asNumber, asStruct, asStructs, asText, damaged, parseThrift, viewOf } from './thrift.ts'

/** One column's pages in one row group. */
export interface ChunkInfo {
  codec: number
  start: number
  storedBytes: number
  /** Of byte arrays as decoded, where the writer says; otherwise of the decompressed pages. */
  plainBytes: number
  /** Values, nulls and empty lists: each is one pair of levels. */
  entries: number
  /** The entries that are no value, where the writer says. */
  nulls: number | undefined
  offsetIndex: { offset: number; length: number } | null
}

export interface RowGroup {
  firstRow: number
  rows: number
  /** A chunk that cannot be read is the reason why. */
  chunks: (ChunkInfo | string)[]
}

export interface Footer {
  elements: SchemaElement[]
  /** Those with rows. */
  rowGroups: RowGroup[]
  rows: number
  metadata: Map<string, string>
}

const TAIL_BYTES = 2 ** 16

// hyparquet's own footer reader turns metadata into UTF-8 and fails on statistics that are of no use here.
export async function readFooter(source: ByteSource, context: Context): Promise<Footer> {
  const footer = parseThrift(await readFooterBytes(source, context))?.value
  if (!footer) throw damaged('its footer cannot be decoded')
  const rowGroups: RowGroup[] = []
  let firstRow = 0
  for (const group of asStructs(footer.field_4 ?? [], 'the list of row groups')) {
    const rows = asCount(group.field_3, "a row group's size")
    if (rows === 0) continue
    rowGroups.push({ firstRow, rows, chunks: asStructs(group.field_1, "a row group's columns").map(chunkOf) })
    firstRow += rows
  }
  const pairs = asStructs(footer.field_5 ?? [], 'the metadata')
  return {
    elements: asStructs(footer.field_2, 'the schema').map(elementOf),
    rowGroups,
    rows: asCount(firstRow, 'the number of rows'),
    metadata: new Map(pairs.map((pair) => [asText(pair.field_1), asText(pair.field_2)])),
  }
}

/** A file ends with the footer, its length and the magic. */
async function readFooterBytes(source: ByteSource, context: Context): Promise<Uint8Array> {
  const tailLength = Math.min(source.length, TAIL_BYTES)
  const tail = await source.read(source.length - tailLength, tailLength, context)
  const magic = asText(tail.subarray(-4))
  if (magic === 'PARE') throw new UserError('The Parquet file is encrypted; decrypt it with its key first')
  if (magic !== MAGIC || tailLength < 12) throw cutShort('The Parquet file is truncated: it does not end with a footer')
  const length = viewOf(tail).getUint32(tailLength - 8, true)
  if (length > source.length - 12) throw damaged('its footer is longer than the file')
  checkSize('The Parquet footer', length, LIMITS.metadataBytes)
  if (length + 8 <= tailLength) return tail.subarray(tailLength - 8 - length, -8)
  return source.read(source.length - 8 - length, length, context)
}

function elementOf(element: Thrift): SchemaElement {
  return {
    physical: asNumber(element.field_1),
    length: asNumber(element.field_2),
    repetition: asNumber(element.field_3),
    name: asText(element.field_4),
    childCount: asNumber(element.field_5),
    converted: asNumber(element.field_6),
    scale: asNumber(element.field_7),
    precision: asNumber(element.field_8),
    fieldId: asNumber(element.field_9),
    logical: asStruct(element.field_10),
  }
}

function chunkOf(chunk: Thrift): ChunkInfo | string {
  if (chunk.field_8 || chunk.field_9) return 'The column is encrypted; decrypt the file with its key first'
  if (asText(chunk.field_1)) return `The column's data is in another file, ${asText(chunk.field_1)}; open that one`
  const info = asStruct(chunk.field_3) ?? {}
  const codec = asCount(info.field_4, "a column's codec")
  if (CODECS[codec] === 'lzo' || !CODECS[codec]) {
    const name = CODECS[codec] ? 'LZO compression' : `Compression number ${codec}`
    return `${name} is not supported; save the file again with zstd or snappy`
  }
  // Writers put 0 for a dictionary page that is not there.
  const starts = [asCount(info.field_9, "a column's place"), asNumber(info.field_11) ?? 0].filter((start) => start > 0)
  const [offset = 0, length = 0] = [asNumber(chunk.field_4), asNumber(chunk.field_5)]
  return {
    codec,
    start: starts.length > 0 ? Math.min(...starts) : 0,
    storedBytes: asCount(info.field_7, "a column's size"),
    plainBytes: asCount(asStruct(info.field_16)?.field_1 ?? info.field_6, "a column's size"),
    entries: asCount(info.field_5, "a column's number of values"),
    nulls: asNumber(asStruct(info.field_12)?.field_3),
    offsetIndex: offset > 0 && length > 0 ? { offset, length } : null,
  }
}
