import type { Allocate } from '../../../core/buffers/allocate.ts'
import { bitWidthOf, Encoding, PageType } from '../format.ts'
import type { Column } from './column.ts'
import { loadPageDecompressor } from './decompress.ts'
import { foldRepetitions } from './fold.ts'
import { countLevel, decodeRuns, type Levels, mergeRuns } from './levels.ts'
import { HEADER_BYTES, type PageHeader } from './page-header.ts'
import { damaged, viewOf } from './thrift.ts'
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
  memory: number
}

export async function readDictionaryPage(
  window: ByteWindow,
  header: PageHeader,
  column: Column,
  codec: number,
): Promise<DictionaryPage> {
  if (header.type !== PageType.dictionary) throw damaged('a page needs a dictionary, and its column has none')
  const decompress = await loadPageDecompressor(codec)
  const bytes = decompress(await readBody(window, header), header.size)
  const values = arrowValues(bytes, Encoding.plain, column, header.entries)
  // A copy is aligned, and does not keep a whole block of the file in memory.
  const own = values.bytes.byteOffset === 0 ? values.bytes : new Uint8Array(values.bytes)
  return { ...values, bytes: own, count: header.entries, memory: memoryOf(values) }
}

export async function readDataPage(
  window: ByteWindow,
  header: PageHeader,
  column: Column,
  codec: number,
  allocate?: Allocate,
): Promise<DataPage> {
  const { leaf } = column
  const { entries, encoding, v2 } = header
  const decompress = await loadPageDecompressor(codec)
  const body = await readBody(window, header)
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
  const definition = decodeRuns(definitionBytes, header.definitionEncoding, leaf.defined, entries)
  const count = countLevel(definition, leaf.defined)
  const canFold = count === entries && header.repetitionEncoding === Encoding.rle
  const repetition =
    (canFold && foldRepetitions(repetitionBytes, leaf.repetition, entries)) ||
    decodeRuns(repetitionBytes, header.repetitionEncoding, leaf.repetition, entries)
  const levels = mergeRuns(repetition, definition)
  const values =
    count > 0 && (encoding === Encoding.rleDictionary || encoding === Encoding.plainDictionary)
      ? indicesOf(valueBytes)
      : arrowValues(valueBytes, count > 0 ? encoding : Encoding.plain, column, count)

  let lead = 0
  for (let run = 0; levels.repetitions[run] > 0; run++) lead += levels.counts[run] * (levels.sizes?.[run] ?? 1)
  const memory = memoryOf(values) + 2.5 * levels.counts.buffer.byteLength
  return { header, rows: countLevel(repetition, 0), lead, levels, values, memory }
}

async function readBody(window: ByteWindow, { start, end, crc }: PageHeader): Promise<Uint8Array> {
  const body = await window.read(start, end - start, HEADER_BYTES)
  if (crc === undefined) return body
  const { runningCrc } = await import('../../codecs/running-crc.ts')
  const sum = await runningCrc('a Parquet page', body.length, crc)
  sum.add(0, body)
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
  const end = start ? start + viewOf(bytes).getUint32(0, true) : Math.ceil((entries * bitWidthOf(max)) / 8)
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
