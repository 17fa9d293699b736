// The value encodings of Encodings.md, other than dictionary indices.
import { alpDecode } from 'hyparquet/src/alp.js'
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js'
import { readVarInt } from 'hyparquet/src/thrift.js'
import { bytesOf } from '../../../core/tensor/dtype.ts'
import { UserError } from '../../../core/errors.ts'
import { checkSize, LIMITS } from '../../../core/limits.ts'
import { bitmapBytes, packBits } from '../../arrow/bitmap.ts'
import { copyBytes } from '../bytes.ts'
import { Encoding, Physical, physicalWidth, type Storage } from '../format.ts'
import { lookUpWords } from './look-up.ts'
import { damaged, viewOf } from './thrift.ts'
import type { Values } from './page-values.ts'

interface Reader {
  view: DataView
  offset: number
}

export function decodeValues(bytes: Uint8Array, encoding: number, storage: Storage, count: number): Values {
  const { physical } = storage
  const width = physicalWidth(storage)
  checkSize('A decoded page', count * (width || 4), LIMITS.pageBytes)
  if (count === 0) return { bytes: new Uint8Array(), offsets: width ? undefined : new Int32Array(1) }
  if (encoding === Encoding.plain && physical !== Physical.boolean)
    return width ? { bytes: leading(bytes, count * width) } : plainByteArrays(bytes, count)
  const reader = { view: viewOf(bytes), offset: 0 }
  if (physical === Physical.boolean) {
    if (encoding === Encoding.plain) return { bytes: leading(bytes, bitmapBytes(count)) }
    if (encoding === Encoding.rle) return { bytes: runLengthBooleans(bytes.subarray(4), count) }
  } else if (encoding === Encoding.byteStreamSplit && width) {
    return { bytes: joinStreams(leading(bytes, count * width), Math.floor(bytes.length / width), count, width) }
  } else if (encoding === Encoding.deltaBinaryPacked && (physical === Physical.int32 || physical === Physical.int64)) {
    return { bytes: bytesOf(unpackDeltas(reader, width === 4 ? new Int32Array(count) : new BigInt64Array(count))) }
  } else if (encoding === Encoding.deltaLengthByteArray && !width) {
    const offsets = offsetsOf(unpackDeltas(reader, new Int32Array(count)))
    return { bytes: leading(bytes.subarray(reader.offset), offsets[count]), offsets }
  } else if (encoding === Encoding.deltaByteArray && (!width || physical === Physical.fixed)) {
    const values = prefixedByteArrays(bytes, reader, count)
    return width ? { bytes: leading(values.bytes, count * width) } : values
  } else if (encoding === Encoding.alp && (physical === Physical.float || physical === Physical.double)) {
    const floats = guarded(() => alpDecode(reader, count, width === 4 ? 'FLOAT' : 'DOUBLE') as Float32Array)
    return { bytes: leading(bytesOf(floats), count * width) }
  }
  throw new UserError(`Parquet encoding number ${encoding} is not supported for a column of this type`)
}

function leading(bytes: Uint8Array, length: number): Uint8Array {
  if (length > bytes.length) throw damaged('a page holds fewer values than it declares')
  return length === bytes.length ? bytes : bytes.subarray(0, length)
}

/** hyparquet finds out about bad data by running off its end. */
function guarded<T>(decode: () => T): T {
  try {
    return decode()
  } catch {
    throw damaged("a page's values cannot be decoded")
  }
}

function runLengthBooleans(encoded: Uint8Array, count: number): Uint8Array {
  const bytes = new Uint8Array(count)
  lookUpWords({ encoded, bitWidth: 1 }, Uint8Array.of(0, 1), 1, 0, bytes)
  return packBits(bytes)
}

/** Each value follows its length. */
function plainByteArrays(page: Uint8Array, count: number): Values {
  const view = viewOf(page)
  const bytes = new Uint8Array(page.length - leading(page, 4 * count).length)
  const offsets = new Int32Array(count + 1)
  for (let index = 0, at = 0; index < count; index++) {
    const length = view.getUint32(at + 4 * index, true)
    if (at + length > bytes.length) throw damaged('a value is longer than its page')
    copyBytes(page, at + 4 * index + 4, bytes, at, length)
    offsets[index + 1] = at += length
  }
  return { bytes, offsets }
}

/** hyparquet's version makes an array of each fixed-length value. */
function joinStreams(streams: Uint8Array, stride: number, count: number, width: number): Uint8Array {
  if (stride !== count) throw damaged('a page holds more values than it declares')
  const result = new Uint8Array(count * width)
  for (let byte = 0, from = 0; byte < width; byte++) {
    for (let to = byte; to < result.length; to += width) result[to] = streams[from++]
  }
  return result
}

function unpackDeltas<T extends Int32Array | BigInt64Array>(reader: Reader, output: T): T {
  // hyparquet trusts the header, and would loop for ever on some.
  const peek = { ...reader }
  const [blockSize, miniblocks, count] = guarded(() => [readVarInt(peek), readVarInt(peek), readVarInt(peek)])
  if (blockSize <= 0 || miniblocks <= 0 || (blockSize / miniblocks) % 8 !== 0 || count !== output.length)
    throw damaged("a page's delta header is invalid")
  guarded(() => deltaBinaryUnpack(reader, count, output))
  return output
}

function offsetsOf(lengths: Int32Array): Int32Array {
  const offsets = new Int32Array(lengths.length + 1)
  for (let index = 0; index < lengths.length; index++) {
    offsets[index + 1] = offsets[index] + lengths[index]
    if (offsets[index + 1] < offsets[index]) throw damaged("a value's length is invalid")
  }
  return offsets
}

/** Each value is a prefix of the one before it, then a suffix of its own. */
function prefixedByteArrays(page: Uint8Array, reader: Reader, count: number): Values {
  const prefixes = unpackDeltas(reader, new Int32Array(count))
  const suffixes = unpackDeltas(reader, new Int32Array(count))
  const starts = offsetsOf(suffixes)
  const tails = leading(page.subarray(reader.offset), starts[count])
  const offsets = offsetsOf(prefixes.map((prefix, index) => prefix + suffixes[index]))
  const bytes = new Uint8Array(offsets[count])
  for (let index = 0, previous = 0; index < count; previous = offsets[index++]) {
    const prefix = prefixes[index]
    if (prefix < 0 || prefix > offsets[index] - previous) throw damaged("a value's prefix is invalid")
    copyBytes(bytes, previous, bytes, offsets[index], prefix)
    copyBytes(tails, starts[index], bytes, offsets[index] + prefix, suffixes[index])
  }
  return { bytes, offsets }
}
