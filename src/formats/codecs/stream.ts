import { checkSize, LIMITS } from '../../core/limits.ts'
import { type Allocate, allocateNew, reusing } from '../../core/buffers/allocate.ts'
import { concatBytes } from '../arrow/concat.ts'
import { checkpoint, type Context } from '../context.ts'
import { type ByteSource, checkRange } from '../sources/source.ts'
import { Bookmarks } from './bookmarks.ts'
import { type Compress, damaged, NO_BYTES, type StreamDecoder } from './codec.ts'
import type { RunningCrc } from './running-crc.ts'

export type StreamCodec = 'lz4-frame' | 'zstd' | 'deflate' | 'snappy'

/** A range of a source that holds one compressed stream. */
export interface Compressed {
  codec: StreamCodec
  offset: number
  length: number
  inflatedLength: number
  /** For a stream whose checksum is stored elsewhere. */
  crc?: RunningCrc
}

const NAMES = { 'lz4-frame': 'LZ4', zstd: 'zstd', deflate: 'deflate', snappy: 'snappy' }
/** Reads start small, for the sake of the first row, and grow while the stream is followed. */
const [FIRST_READ, LARGEST_READ, LARGEST_REMOTE_READ] = [2 ** 18, 2 ** 21, 2 ** 23]
/** Up to this size zstd is decoded in one call, which is quicker and keeps no window. */
const SMALL_ZSTD = 2 ** 22
/** Arrow may pad a buffer by this much, which nobody reads. */
const PADDING_BYTES = 64

async function loadDecoder({ codec, length, inflatedLength }: Compressed): Promise<StreamDecoder> {
  if (codec === 'lz4-frame') return (await import('./lz4-frame.ts')).lz4FrameDecoder()
  if (codec === 'deflate') return (await import('./deflate.ts')).deflateDecoder()
  if (codec === 'snappy') return (await import('./snappy-stream.ts')).snappyDecoder()
  if (Math.max(length, inflatedLength) > SMALL_ZSTD) return (await import('./zstd-stream.ts')).zstdDecoder()
  const { decompressZstd } = await import('./zstd.ts')
  return {
    wanted: () => length,
    hasEnded: () => true,
    step: (input) => ({ used: length, output: decompressZstd(input, inflatedLength) }),
  }
}

export async function loadLz4FrameCompressor(): Promise<Compress> {
  return (await import('./lz4-frame.ts')).compressLz4Frame
}

/**
 * The inflated bytes of a compressed range, in bounded memory. It is a cursor: reading on from the last read is cheap,
 * skipping ahead inflates what lies between (with progress), and going back resumes from a saved state.
 * Reads may overlap, and any may be cancelled.
 */
export function inflatedSource(source: ByteSource, range: Compressed): ByteSource {
  const cursor = new Cursor(source, range)
  let queue: Promise<unknown> = Promise.resolve()
  return {
    length: range.inflatedLength,
    async read(offset, length, context = {}, allocate = allocateNew) {
      checkRange(range.inflatedLength, offset, length)
      checkSize('A decompressed range', length, LIMITS.pageBytes)
      if (length === 0) return NO_BYTES
      const result = queue.then(() => cursor.read(offset, length, context, allocate))
      queue = result.catch(() => {})
      return result
    },
  }
}

class Cursor {
  readonly #source: ByteSource
  readonly #range: Compressed
  #decoder: StreamDecoder | null = null
  #bookmarks = new Bookmarks()
  #used = 0
  #given = 0
  /** The input from `#used` on, as far as it has been read. */
  #input: Uint8Array = NO_BYTES
  readonly #inputMemory = reusing(allocateNew)
  /** The output just before `#given`, where the next read is likely to start. */
  #recent: Uint8Array = NO_BYTES
  #readBytes = FIRST_READ

  constructor(source: ByteSource, range: Compressed) {
    this.#source = source
    this.#range = range
  }

  async read(offset: number, length: number, context: Context, allocate: Allocate): Promise<Uint8Array> {
    context.signal?.throwIfAborted()
    const decoder = await this.#approach(offset)
    const [start, end] = [this.#given, offset + length]
    const result = allocate(length)
    const keep = (piece: Uint8Array): void => {
      const at = this.#given - piece.length - offset
      if (this.#given > offset) result.set(piece.subarray(Math.max(0, -at), length - at), Math.max(0, at))
    }
    keep(this.#recent)
    while (this.#given < end) {
      this.#recent = NO_BYTES
      await checkpoint(context)
      await this.#refill(decoder.wanted(), context)
      const piece = this.#step(decoder)
      keep(piece)
      if (this.#given >= end) this.#recent = piece.slice()
      this.#bookmarks.offer(decoder, this.#used, this.#given)
      if (this.#given < offset) {
        context.onProgress?.({ label: 'Decompressing', done: this.#given - start, total: end - start, unit: 'bytes' })
      }
    }
    if (this.#range.inflatedLength - end < PADDING_BYTES) await this.#finish(decoder, context)
    return result
  }

  /** A checksum follows the last byte of output. */
  async #finish(decoder: StreamDecoder, context: Context): Promise<void> {
    while (this.#given < this.#range.inflatedLength || !decoder.hasEnded()) {
      await checkpoint(context)
      await this.#refill(decoder.wanted(), context)
      this.#recent = concatBytes([this.#recent, this.#step(decoder)])
    }
  }

  /** Moves to the nearest known point at or before `offset`. */
  async #approach(offset: number): Promise<StreamDecoder> {
    const mark = this.#bookmarks.before(offset)
    const passed = offset < this.#given - this.#recent.length
    if (this.#decoder && !passed && (mark?.given ?? 0) <= this.#given) return this.#decoder
    // A bookmark belongs to the decoder that it saved, so a new decoder starts a new set.
    if (!this.#decoder || !mark) {
      this.#decoder = await loadDecoder(this.#range)
      this.#bookmarks = new Bookmarks()
      this.#bookmarks.offer(this.#decoder, 0, 0)
      this.#used = this.#given = 0
    } else {
      mark.restore()
      this.#used = mark.used
      this.#given = mark.given
    }
    this.#input = this.#recent = NO_BYTES
    this.#readBytes = FIRST_READ
    return this.#decoder
  }

  async #refill(wanted: number, context: Context): Promise<void> {
    const left = Math.max(0, this.#range.length - this.#used)
    if (this.#input.length >= Math.min(wanted, left)) return
    const length = Math.min(left, Math.max(wanted, this.#readBytes))
    this.#input = await this.#source.read(this.#range.offset + this.#used, length, context, this.#inputMemory)
    this.#readBytes = Math.min(2 * this.#readBytes, this.#source.remote ? LARGEST_REMOTE_READ : LARGEST_READ)
  }

  #step(decoder: StreamDecoder): Uint8Array {
    // Null until the step succeeds: a decoder that failed is not used again.
    this.#decoder = null
    const wanted = decoder.wanted()
    const { used, output } = decoder.step(this.#input)
    const stuck = used + output.length === 0 && decoder.wanted() <= wanted
    if (stuck || this.#given + output.length > this.#range.inflatedLength) throw damaged(NAMES[this.#range.codec])
    this.#range.crc?.add(this.#given, output)
    this.#decoder = decoder
    this.#input = this.#input.subarray(used)
    this.#used += used
    this.#given += output.length
    return output
  }
}
