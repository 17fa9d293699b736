import type { Allocate } from '../../../core/buffers/allocate.ts'
import type { Decompress } from '../../codecs/index.ts'
import type { RunningCrc } from '../../codecs/running-crc.ts'
import { uint32At } from '../bytes.ts'
import { bitWidthOf, Encoding } from '../format.ts'
import type { Column } from './column.ts'
import { loadPageDecompressor } from './decompress.ts'
import type { Levels } from './levels.ts'
import { HEADER_BYTES, type PageHeader } from './page-header.ts'
import { pageLevels } from './page-levels.ts'
import { damaged } from './thrift.ts'
import { toArrow } from './to-arrow.ts'
import { decodeValues } from './values.ts'
import type { ByteWindow } from './window.ts'
import type { DictionaryPage, Indices, Values } from './page-values.ts'

export interface DataPage {
  header: PageHeader
  /** How many rows start in the page. */
  rows: number
  /** The entries before the first of them. */
  lead: number
  levels: Levels
  values: Values | Indices
}

/** With the bytes that keeping it costs. */
export type Sized<Page> = Page & { memory: number }

export async function readDictionaryPage(
  window: ByteWindow,
  header: PageHeader,
  column: Column,
  codec: number,
): Promise<Sized<DictionaryPage>> {
  const decompress = await loadPageDecompressor(codec)
  const page = decodeDictionaryPage(await readBody(window, header), header, column, decompress)
  // A copy does not keep a whole block of the file in memory.
  const bytes = page.bytes.byteOffset === 0 ? page.bytes : new Uint8Array(page.bytes)
  return { ...page, bytes, memory: memoryOf(page) }
}

export function decodeDictionaryPage(
  body: Uint8Array,
  { size, entries }: PageHeader,
  column: Column,
  decompress: Decompress,
  allocate?: Allocate,
): DictionaryPage {
  const { bytes, offsets } = arrowValues(decompress(body, size, allocate), Encoding.plain, column, entries)
  return { bytes, offsets, count: entries }
}

export async function readDataPage(
  window: ByteWindow,
  header: PageHeader,
  column: Column,
  codec: number,
  allocate?: Allocate,
): Promise<Sized<DataPage>> {
  const decompress = await loadPageDecompressor(codec)
  const page = decodeDataPage(await readBody(window, header), header, column, decompress, allocate)
  return { ...page, memory: memoryOf(page.values) + 10 * page.levels.counts.length }
}

export function decodeDataPage(
  body: Uint8Array,
  header: PageHeader,
  column: Column,
  decompress: Decompress,
  allocate?: Allocate,
): DataPage {
  const { leaf } = column
  const { entries, encoding, v2 } = header
  let repetitionBytes, definitionBytes, valueBytes
  if (v2) {
    const levelBytes = v2.repetitionBytes + v2.definitionBytes
    repetitionBytes = body.subarray(0, v2.repetitionBytes)
    definitionBytes = body.subarray(v2.repetitionBytes, levelBytes)
    valueBytes = body.subarray(levelBytes)
    if (v2.isCompressed) valueBytes = decompress(valueBytes, header.size - levelBytes, allocate)
  } else {
    const first = splitLevels(
      decompress(body, header.size, allocate),
      header.repetitionEncoding,
      leaf.repetition,
      entries,
    )
    const second = splitLevels(first.rest, header.definitionEncoding, leaf.defined, entries)
    repetitionBytes = first.levels
    definitionBytes = second.levels
    valueBytes = second.rest
  }
  const { levels, rows, lead, count } = pageLevels(repetitionBytes, definitionBytes, header, leaf)
  const values =
    count > 0 && (encoding === Encoding.rleDictionary || encoding === Encoding.plainDictionary)
      ? indicesOf(valueBytes)
      : arrowValues(valueBytes, count > 0 ? encoding : Encoding.plain, column, count)
  return { header, rows, lead, levels, values }
}

/** To be given the page's stored bytes. Null where the writer gave no checksum. */
export async function checksumOf({ start, end, crc }: PageHeader): Promise<RunningCrc | null> {
  if (crc === undefined) return null
  return (await import('../../codecs/running-crc.ts')).runningCrc('a Parquet page', end - start, crc)
}

async function readBody(window: ByteWindow, header: PageHeader): Promise<Uint8Array> {
  const body = await window.read(header.start, header.end - header.start, HEADER_BYTES)
  const checksum = await checksumOf(header)
  checksum?.add(0, body)
  return body
}

/** In a version 1 page, run-length levels follow their size, and levels that can only be 0 are left out. */
function splitLevels(
  bytes: Uint8Array,
  encoding: number,
  max: number,
  entries: number,
): { levels: Uint8Array; rest: Uint8Array } {
  const start = max > 0 && encoding !== Encoding.bitPacked ? 4 : 0
  if (bytes.length < start) throw damaged("a page's levels are longer than the page")
  const end = start ? start + uint32At(bytes, 0) : Math.ceil((entries * bitWidthOf(max)) / 8)
  if (end > bytes.length) throw damaged("a page's levels are longer than the page")
  return { levels: bytes.subarray(start, end), rest: bytes.subarray(end) }
}

function indicesOf(bytes: Uint8Array): Indices {
  if (bytes.length === 0 || bytes[0] > 32) throw damaged("a page's dictionary indices are invalid")
  return { encoded: bytes.subarray(1), bitWidth: bytes[0] }
}

function arrowValues(bytes: Uint8Array, encoding: number, { storage, valueType }: Column, count: number): Values {
  return toArrow(decodeValues(bytes, encoding, storage, count), storage, valueType)
}

/** A view keeps all of its buffer alive. */
function memoryOf(values: Values | Indices): number {
  if ('encoded' in values) return values.encoded.buffer.byteLength
  return values.bytes.buffer.byteLength + (values.offsets?.byteLength ?? 0)
}
