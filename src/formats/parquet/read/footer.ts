import { UserError } from '../../../core/errors.ts'
import { checkSize, LIMITS } from '../../../core/limits.ts'
import type { Context } from '../../context.ts'
import { cutShort } from '../../damage.ts'
import type { ByteSource } from '../../sources/source.ts'
import { sameBytes } from '../bytes.ts'
import { CODECS, MAGIC, type SchemaElement } from '../format.ts'
import { asCount, asText, damaged, viewOf } from './thrift.ts'
import { ThriftCursor, unlessMalformed } from './thrift-cursor.ts'

/** One column's pages in one row group. */
export interface ChunkInfo {
  codec: number
  start: number
  storedBytes: number
  /** Of byte arrays as decoded, where the writer says; otherwise of the decompressed pages. */
  plainBytes: number
  byteArrayBytes?: number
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

/** Shards mostly agree in this, and then share one object. */
export interface Declaration {
  elements: SchemaElement[]
  metadata: ReadonlyMap<string, string>
}

export interface Footer {
  declaration: Declaration
  /** Those with rows. */
  rowGroups: RowGroup[]
  rows: number
}

const TAIL_BYTES = 2 ** 16
const EMPTY_LIST = Uint8Array.of(0)

/** Of the footer that was read last, with the bytes of its schema and of its metadata. */
let latest: { parts: Uint8Array[]; declaration: Declaration } | undefined

// hyparquet's own footer reader turns metadata into UTF-8 and fails on statistics that are of no use here.
export async function readFooter(source: ByteSource, context: Context): Promise<Footer> {
  const bytes = await readFooterBytes(source, context)
  const footer = unlessMalformed(() => footerOf(bytes))
  if (!footer) throw damaged('its footer cannot be decoded')
  return footer
}

function footerOf(bytes: Uint8Array): Footer {
  const cursor = new ThriftCursor(bytes)
  const passOver = (what: string): Uint8Array => {
    const start = cursor.at
    for (let left = asCount(cursor.structCount(), what); left > 0; left--) cursor.skipStruct()
    return bytes.subarray(start, cursor.at)
  }
  const rowGroups: RowGroup[] = []
  let schema: Uint8Array | undefined
  let pairs: Uint8Array = EMPTY_LIST
  let rows = 0
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    if (id === 2) schema = passOver('the schema')
    else if (id === 5) pairs = passOver('the metadata')
    else if (id === 4) {
      for (let left = asCount(cursor.structCount(), 'the list of row groups'); left > 0; left--) {
        const group = groupOf(cursor, rows)
        if (group) rows += rowGroups[rowGroups.push(group) - 1].rows
      }
    } else cursor.skip()
  }
  if (!schema) throw damaged('the schema is missing or invalid')
  return { declaration: declarationOf(schema, pairs), rowGroups, rows: asCount(rows, 'the number of rows') }
}

function declarationOf(schema: Uint8Array, pairs: Uint8Array): Declaration {
  if (latest && sameBytes(latest.parts[0], schema) && sameBytes(latest.parts[1], pairs)) return latest.declaration
  const metadata = new ThriftCursor(pairs).list((cursor): [string, string] => {
    const { field_1: key, field_2: value } = cursor.tree()
    return [asText(key), asText(value)]
  })
  const declaration = { elements: new ThriftCursor(schema).list(elementOf), metadata: new Map(metadata) }
  latest = { parts: [new Uint8Array(schema), new Uint8Array(pairs)], declaration }
  return declaration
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

/** A SchemaElement's integers, by field number. */
const ELEMENT_INTEGERS = [
  null,
  'physical',
  'length',
  'repetition',
  null,
  'childCount',
  'converted',
  'scale',
  'precision',
  'fieldId',
] as const

function elementOf(cursor: ThriftCursor): SchemaElement {
  const element: SchemaElement = { name: '' }
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    const member = ELEMENT_INTEGERS.at(id)
    if (member) element[member] = cursor.integer()
    else if (id === 4) element.name = asText(cursor.binary())
    else if (id !== 10) cursor.skip()
    else if (cursor.isStruct()) element.logical = cursor.tree()
  }
  return element
}

/** Null for a group without rows, whose chunks may hold anything. */
function groupOf(cursor: ThriftCursor, firstRow: number): RowGroup | null {
  let stated: Stated[] | undefined
  let rows: number | undefined
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    if (id === 1) {
      const count = cursor.structCount()
      if (count !== undefined) for (stated = []; stated.length < count;) stated.push(statedOf(cursor))
    } else if (id === 3) rows = cursor.integer()
    else cursor.skip()
  }
  if (rows === 0) return null
  if (!stated) throw damaged("a row group's columns is missing or invalid")
  return { firstRow, rows: asCount(rows, "a row group's size"), chunks: stated.map(chunkOf) }
}

/** What the footer says of a chunk, before it is checked. */
class Stated {
  isEncrypted = false
  file = ''
  codec?: number
  entries?: number
  pageBytes?: number
  storedBytes?: number
  byteArrayBytes?: number
  dataStart?: number
  dictionaryStart?: number
  nulls?: number
  indexStart?: number
  indexBytes?: number
}

function statedOf(cursor: ThriftCursor): Stated {
  const stated = new Stated()
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    if (id === 8 || id === 9) stated.isEncrypted = true
    if (id === 1) stated.file = asText(cursor.binary())
    else if (id === 4) stated.indexStart = cursor.integer()
    else if (id === 5) stated.indexBytes = cursor.integer()
    else if (id !== 3) cursor.skip()
    else if (cursor.isStruct()) addColumnMetadata(cursor, stated)
  }
  return stated
}

function addColumnMetadata(cursor: ThriftCursor, stated: Stated): void {
  for (let id = cursor.field(0); id > 0; id = cursor.field(id)) {
    if (id === 4) stated.codec = cursor.integer()
    else if (id === 5) stated.entries = cursor.integer()
    else if (id === 6) stated.pageBytes = cursor.integer()
    else if (id === 7) stated.storedBytes = cursor.integer()
    else if (id === 9) stated.dataStart = cursor.integer()
    else if (id === 11) stated.dictionaryStart = cursor.integer()
    else if (id === 12) stated.nulls = cursor.member(3)
    else if (id === 16) stated.byteArrayBytes = cursor.member(1)
    else cursor.skip()
  }
}

function chunkOf(stated: Stated): ChunkInfo | string {
  const { file, dictionaryStart = 0, indexStart = 0, indexBytes = 0 } = stated
  if (stated.isEncrypted) return 'The column is encrypted; decrypt the file with its key first'
  if (file) return `The column's data is in another file, ${file}; open that one`
  const codec = asCount(stated.codec, "a column's codec")
  if (CODECS[codec] === 'lzo' || !CODECS[codec]) {
    const name = CODECS[codec] ? 'LZO compression' : `Compression number ${codec}`
    return `${name} is not supported; save the file again with zstd or snappy`
  }
  const dataStart = asCount(stated.dataStart, "a column's place")
  return {
    codec,
    // Writers put 0 for a page that is not there.
    start: dictionaryStart > 0 ? Math.min(dictionaryStart, dataStart || Infinity) : dataStart,
    storedBytes: asCount(stated.storedBytes, "a column's size"),
    plainBytes: asCount(stated.byteArrayBytes ?? stated.pageBytes, "a column's size"),
    byteArrayBytes: stated.byteArrayBytes,
    entries: asCount(stated.entries, "a column's number of values"),
    nulls: stated.nulls,
    offsetIndex: indexStart > 0 && indexBytes > 0 ? { offset: indexStart, length: indexBytes } : null,
  }
}
