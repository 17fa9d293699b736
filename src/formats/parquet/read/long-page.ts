// pyarrow ends a page only after 1,024 values, so a page of pictures or long texts may take hundreds of megabytes.
// Such a page is inflated as far as it is wanted, and is never in memory whole.
import type { ArrayData } from '../../arrow/array.ts'
import { takeRows } from '../../arrow/take.ts'
import { NO_BYTES } from '../../codecs/codec.ts'
import { checkpoint, type Context } from '../../context.ts'
import { type ByteSource, checkRange, isFaultOfFile, memorySource } from '../../sources/source.ts'
import { copyBytes, uint32At } from '../bytes.ts'
import { CODECS, Encoding } from '../format.ts'
import { Growing } from '../growing.ts'
import type { Column } from './column.ts'
import { loadPageDecompressor } from './decompress.ts'
import type { DataPage } from './page.ts'
import type { PageHeader } from './page-header.ts'
import { pageLevels } from './page-levels.ts'
import type { Values } from './page-values.ts'
import { damaged } from './thrift.ts'

const LONG_PAGE_BYTES = 2 ** 25
const BLOCK_BYTES = 2 ** 20
/** A block, the decoder's input and its saved states. */
const KEPT_BYTES = 2 ** 24
/** Before each value, and before each kind of levels. */
const LENGTH_BYTES = 4

/** A checksum is of the whole page, and the other codecs cannot be followed in pieces. */
export function isLongPage(header: PageHeader, { leaf }: Column, codec: number): boolean {
  const hasUsualLevels = header.repetitionEncoding === Encoding.rle && header.definitionEncoding === Encoding.rle
  const isPlain = leaf.layout.kind === 'bytes' && header.encoding === Encoding.plain && hasUsualLevels
  const canFollow = header.crc === undefined && ['none', 'snappy', 'zstd'].includes(CODECS[codec])
  return header.size > LONG_PAGE_BYTES && isPlain && canFollow
}

/** The page's bytes after the first `skipped`, inflated. */
async function bodyOf(file: ByteSource, header: PageHeader, codec: number, skipped = 0): Promise<ByteSource> {
  const range = { offset: header.start + skipped, length: header.end - header.start - skipped }
  const name = header.v2?.isCompressed === false ? 'none' : CODECS[codec]
  if (name !== 'snappy' && name !== 'zstd') {
    const read: ByteSource['read'] = async (at, length, context) => {
      checkRange(range.length, at, length)
      return file.read(range.offset + at, length, context)
    }
    return { length: range.length, read }
  }
  const { inflatedSource } = await import('../../codecs/stream.ts')
  const inflatedLength = header.size - skipped
  const stream = inflatedSource(file, { ...range, codec: name, inflatedLength })
  let whole: ByteSource | undefined
  const read: ByteSource['read'] = async (at, length, context) => {
    try {
      return await (whole ?? stream).read(at, length, context)
    } catch (error) {
      if (whole || !isFaultOfFile(error)) throw error
      // It may only reach further back than a stream remembers.
      const decompress = await loadPageDecompressor(codec)
      whole = memorySource(decompress(await file.read(range.offset, range.length, context), inflatedLength))
      return whole.read(at, length)
    }
  }
  return { length: inflatedLength, read }
}

/** Byte arrays, each after its length. Calls may overlap. */
export class LongValues {
  readonly memory = KEPT_BYTES
  readonly count: number
  private readonly body: ByteSource
  /** Of each value's length, as far as they have been passed. */
  private readonly starts: number[]
  private block = { start: 0, bytes: NO_BYTES }

  constructor(body: ByteSource, start: number, count: number) {
    this.body = body
    this.starts = [start]
    this.count = count
  }

  /** The bytes that these values take together. */
  async weigh(indices: Int32Array, context: Context): Promise<number> {
    await this.passTo(
      indices.reduce((most, index) => Math.max(most, index + 1), 0),
      context,
    )
    return indices.reduce((sum, index) => sum + this.starts[index + 1] - this.starts[index], 0)
  }

  async take(indices: Int32Array, { valueType }: Column, context: Context): Promise<Values> {
    if (indices.every((index, at) => at === 0 || index > indices[at - 1])) return this.read(indices, context)
    const distinct = Int32Array.from(new Set(indices)).sort()
    const places = new Map(Array.from(distinct, (index, place) => [index, place]))
    const { bytes, offsets } = await this.read(distinct, context)
    const array: ArrayData = {
      type: valueType,
      length: distinct.length,
      validity: null,
      offsets,
      values: bytes,
      children: [],
    }
    const taken = takeRows(
      array,
      indices.map((index) => places.get(index)!),
    )
    return { bytes: taken.values!, offsets: taken.offsets }
  }

  private async read(ascending: Int32Array, context: Context): Promise<Values> {
    const { starts } = this
    const bytes = new Growing<Uint8Array>(Uint8Array)
    const offsets = new Int32Array(ascending.length + 1)
    for (const [place, index] of ascending.entries()) {
      if (!this.passWithinBlock(index + 1)) await this.passTo(index + 1, context)
      for (let at = starts[index] + LENGTH_BYTES, end = starts[index + 1]; at < end;) {
        const block = this.holds(at, 1) ? this.block : await this.load(at, context)
        const length = Math.min(end, block.start + block.bytes.length) - at
        const to = bytes.extend(length)
        copyBytes(block.bytes, at - block.start, bytes.items, to, length)
        at += length
      }
      offsets[place + 1] = bytes.length
    }
    return { bytes: bytes.finish(), offsets }
  }

  private async passTo(count: number, context: Context): Promise<void> {
    while (!this.passWithinBlock(count)) {
      const start = this.starts.at(-1)!
      if (start + LENGTH_BYTES > this.body.length) throw damaged('a page holds fewer values than it declares')
      await this.load(start, context)
    }
  }

  /** Whether the places of the first `count` values are now known. */
  private passWithinBlock(count: number): boolean {
    const { starts, block } = this
    for (let at = starts.at(-1)!; starts.length <= count; starts.push(at)) {
      if (!this.holds(at, LENGTH_BYTES)) return false
      at += LENGTH_BYTES + uint32At(block.bytes, at - block.start)
      if (at > this.body.length) throw damaged('a value is longer than its page')
    }
    return true
  }

  private holds(at: number, length: number): boolean {
    return at >= this.block.start && at + length <= this.block.start + this.block.bytes.length
  }

  private async load(start: number, context: Context): Promise<LongValues['block']> {
    await checkpoint(context)
    const bytes = await this.body.read(start, Math.min(BLOCK_BYTES, this.body.length - start), context)
    return (this.block = { start, bytes })
  }
}

export type LongPage = Omit<DataPage, 'values'> & { values: LongValues; memory: number }

export async function openLongDictionary(header: PageHeader, { source }: Column, codec: number): Promise<LongValues> {
  return new LongValues(await bodyOf(source, header, codec), 0, header.entries)
}

export async function openLongPage(
  header: PageHeader,
  column: Column,
  codec: number,
  context: Context,
): Promise<LongPage> {
  const { source, leaf } = column
  const { v2 } = header
  const body = await bodyOf(source, header, codec, v2 ? v2.repetitionBytes + v2.definitionBytes : 0)
  let at = 0
  const nextLevels = async (max: number): Promise<Uint8Array> => {
    if (max === 0) return NO_BYTES
    const length = uint32At(await body.read(at, LENGTH_BYTES, context), 0)
    at += LENGTH_BYTES + length
    if (at > body.length) throw damaged("a page's levels are longer than the page")
    return body.read(at - length, length, context)
  }
  const repetitions = await (v2 ? source.read(header.start, v2.repetitionBytes, context) : nextLevels(leaf.repetition))
  const definitions = await (v2
    ? source.read(header.start + v2.repetitionBytes, v2.definitionBytes, context)
    : nextLevels(leaf.defined))
  const { levels, rows, lead, count } = pageLevels(repetitions, definitions, header, leaf)
  return { header, rows, lead, levels, values: new LongValues(body, at, count), memory: KEPT_BYTES }
}
