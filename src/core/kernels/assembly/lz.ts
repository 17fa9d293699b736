// Snappy and LZ4: the same literals and matches, spelt in two ways.
import { writeLz4 } from './lz/lz4'
import { writeSnappy } from './lz/snappy'

export { lz4Decompress } from './lz/lz4'
export { snappyDecompress } from './lz/snappy'
export const base: usize = __heap_base

const HASH_BITS = 14
const TABLE_BYTES = 2 << HASH_BITS
/** By hash, the low 16 bits of the address where four bytes were last seen. */
const TABLE = memory.data(TABLE_BYTES, 16)

function matchEnd(at: usize, distance: usize, limit: usize): usize {
  for (; at < limit; at += 8) {
    const difference = load<u64>(at) ^ load<u64>(at - distance)
    if (difference) return min(at + <usize>(ctz(difference) >> 3), limit)
  }
  return limit
}

/** Takes each match greedily. It keeps LZ4's rule that none starts in the last 12 bytes or ends in the last 5. */
function compress(from: usize, length: usize, start: usize, snappy: bool): usize {
  memory.fill(TABLE, 0, TABLE_BYTES)
  const end = from + length
  let to = start
  let literal = from
  let misses: usize = 0
  for (let at = from; at + 12 < end;) {
    const word = load<u32>(at)
    const slot = TABLE + <usize>(((word * 0x9e3779b1) >> (32 - HASH_BITS)) << 1)
    const distance = (at - load<u16>(slot)) & 0xffff
    store<u16>(slot, at)
    if (distance - 1 >= at - from || load<u32>(at - distance) != word) {
      // Strides lengthen over data that does not compress.
      at += 1 + min<usize>(misses++ >> 4, 62)
      continue
    }
    const next = inline.always(matchEnd(at + 4, distance, end - 5))
    to = snappy
      ? inline.always(writeSnappy(to, literal, at - literal, distance, next - at))
      : inline.always(writeLz4(to, literal, at - literal, distance, next - at))
    literal = at = next
    misses = 0
  }
  return (snappy ? writeSnappy(to, literal, end - literal, 0, 0) : writeLz4(to, literal, end - literal, 0, 0)) - start
}

export function snappyCompress(from: usize, length: usize, to: usize): usize {
  return inline.always(compress(from, length, to, true))
}

export function lz4Compress(from: usize, length: usize, to: usize): usize {
  return inline.always(compress(from, length, to, false))
}
