import { bytesOf } from '../../../core/tensor/dtype.ts'
import { concatBytes } from '../../arrow/concat.ts'
import type { Compress } from '../../codecs/index.ts'
import { Encoding, PageType, type Thrift } from '../format.ts'
import type { Shredded } from './shred.ts'
import { thriftBytes } from './thrift.ts'

export interface Page {
  /** The header, then the body. */
  parts: Uint8Array[]
  storedBytes: number
  plainBytes: number
}

export interface PageContent extends Omit<Shredded, 'present'> {
  /** Null for part of a row, which only version 1 can hold. */
  rows: number | null
  nulls: number
  encoding: number
  values: Uint8Array
}

export interface Compression {
  compress: Compress
  /** A page that would keep more than this share of its size is not worth the time, to write or to read. */
  worthwhile: number
}

const SAMPLES = 16
const SAMPLE_BYTES = 2 ** 11

function lengthOf(parts: Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0)
}

function page(type: number, plainLength: number, body: Uint8Array[], details: Thrift): Page {
  const header = thriftBytes({ field_1: type, field_2: plainLength, field_3: lengthOf(body), ...details })
  return {
    parts: [header, ...body],
    storedBytes: header.length + lengthOf(body),
    plainBytes: header.length + plainLength,
  }
}

/** Frames and compresses the pages of one chunk. */
export class PageEncoder {
  /** How a whole page compressed, against its sample: a sample misses repeats that lie far apart. */
  private bias: number | null = null
  private readonly compression: Compression | null

  constructor(compression: Compression | null) {
    this.compression = compression
  }

  dictionary(values: Uint8Array, count: number): Page {
    const details = { field_7: { field_1: count, field_2: Encoding.plain } }
    return page(PageType.dictionary, values.length, [this.compression?.compress(values) ?? values], details)
  }

  /** Version 1, which compresses the levels too; but only version 2 can say that one page is not compressed. */
  data(content: PageContent): Page {
    const { repetitions, definitions, entries, encoding, values } = content
    const levels = [repetitions, definitions].filter((part) => part.length > 0)
    const body = [...levels.flatMap((part) => [bytesOf(Uint32Array.of(part.length)), part]), values]
    const { compression } = this
    let stored: Uint8Array[] | null = body
    if (compression && content.rows === null) stored = [compression.compress(concatBytes(body))]
    else if (compression) stored = this.compressed(body, values, compression)
    if (stored) {
      const details = { field_1: entries, field_2: encoding, field_3: Encoding.rle, field_4: Encoding.rle }
      return page(PageType.data, lengthOf(body), stored, { field_5: details })
    }
    const details = {
      field_1: entries,
      field_2: content.nulls,
      field_3: content.rows,
      field_4: encoding,
      field_5: definitions.length,
      field_6: repetitions.length,
      field_7: false,
    }
    return page(PageType.dataV2, lengthOf(levels) + values.length, [...levels, values], { field_8: details })
  }

  /** Null where a sample shows that compression would gain little. */
  private compressed(
    body: Uint8Array[],
    values: Uint8Array,
    { compress, worthwhile }: Compression,
  ): Uint8Array[] | null {
    if (values.length < 4 * SAMPLES * SAMPLE_BYTES) return [compress(concatBytes(body))]
    const pieces = Array.from({ length: SAMPLES }, (_, index) => {
      const start = Math.floor((values.length * (index + 0.5)) / SAMPLES)
      return values.subarray(start, start + SAMPLE_BYTES)
    })
    // Levels are taken to compress to nothing.
    const estimate =
      (compress(concatBytes(pieces)).length / (SAMPLES * SAMPLE_BYTES)) * (values.length / lengthOf(body))
    if (this.bias !== null && estimate * this.bias > worthwhile) return null
    const stored = compress(concatBytes(body))
    const ratio = stored.length / lengthOf(body)
    this.bias = Math.min(ratio / estimate, 1)
    return ratio > worthwhile ? null : [stored]
  }
}
