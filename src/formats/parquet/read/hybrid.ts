// The RLE and bit-packing hybrid of Encodings.md, which holds levels, dictionary indices and some booleans.
import { damaged } from './thrift.ts'

export interface RunVisitor {
  repeated(value: number, count: number): void
  /** `count` values, of which the first is `skip` values past the byte at `offset`. */
  packed(offset: number, skip: number, count: number): void
}

/** Visits the runs that hold values `from` to `to`, cut to that range. */
export function visitRuns(bytes: Uint8Array, bitWidth: number, from: number, to: number, visitor: RunVisitor): void {
  let offset = 0
  for (let at = 0; at < to;) {
    let header = 0
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      if (offset >= bytes.length || scale > 2 ** 35) throw damaged('a page holds fewer values than it declares')
      byte = bytes[offset++]
      header += (byte & 127) * scale
    }
    const isPacked = header % 2 === 1
    const length = isPacked ? (header - 1) * 4 : header / 2
    const skip = Math.max(from - at, 0)
    const used = Math.min(length, to - at)
    // Some writers leave out the padding of the last group of eight.
    const size = Math.ceil(((isPacked ? used : 1) * bitWidth) / 8)
    if (offset + size > bytes.length) throw damaged('a page holds fewer values than it declares')
    if (used > skip && isPacked) visitor.packed(offset, skip, used - skip)
    else if (used > skip) {
      let value = 0
      for (let byte = size - 1; byte >= 0; byte--) value = value * 256 + bytes[offset + byte]
      visitor.repeated(value, used - skip)
    }
    offset += size
    at += used
  }
}

const block = new Int32Array(2 ** 12)

/** Unpacks levels a cache-sized block at a time. `visit` gets the block, and how much of it is filled. */
export function unpackBlocks(
  bytes: Uint8Array,
  bitWidth: number,
  [offset, skip, count]: Parameters<RunVisitor['packed']>,
  visit: (block: Int32Array, count: number) => void,
): void {
  for (let done = 0; done < count; done += block.length) {
    const size = Math.min(block.length, count - done)
    const bit = (skip + done) * bitWidth
    unpack(bytes, offset + Math.floor(bit / 8), bit % 8, bitWidth, size)
    visit(block, size)
  }
}

function unpack(bytes: Uint8Array, offset: number, shift: number, bitWidth: number, count: number): void {
  const mask = (1 << bitWidth) - 1
  let held = shift ? 8 - shift : 0
  let bits = shift ? bytes[offset++] >>> shift : 0
  for (let index = 0; index < count; index++) {
    for (; held < bitWidth; held += 8) bits |= bytes[offset++] << held
    block[index] = bits & mask
    bits >>>= bitWidth
    held -= bitWidth
  }
}
