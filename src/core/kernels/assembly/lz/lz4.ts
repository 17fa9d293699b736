// https://github.com/lz4/lz4/blob/dev/doc/lz4_Block_format.md
import { copyLiteral, copyMatch } from './copy'

/** The number of bytes written, or -1 if the input is invalid. Matches may reach `history` bytes before `start`. */
export function lz4Decompress(from: usize, length: usize, start: usize, capacity: usize, history: usize): i32 {
  const fromEnd = from + length
  const toEnd = start + capacity
  const oldest = start - history
  let to = start
  while (from < fromEnd) {
    const token = <usize>load<u8>(from++)
    let count = token >> 4
    for (let more = count == 15; more; more = load<u8>(from++) == 255) {
      if (from >= fromEnd || count > capacity) return -1
      count += load<u8>(from)
    }
    if (count > fromEnd - from || count > toEnd - to) return -1
    inline.always(copyLiteral(to, from, count))
    from += count
    to += count
    if (from == fromEnd) return <i32>(to - start)

    const distance = <usize>load<u16>(from)
    from += 2
    count = (token & 15) + 4
    for (let more = count == 19; more; more = load<u8>(from++) == 255) {
      if (from >= fromEnd || count > capacity) return -1
      count += load<u8>(from)
    }
    if (distance - 1 >= to - oldest || count > toEnd - to) return -1
    inline.always(copyMatch(to, distance, count))
    to += count
  }
  // A block ends with literals.
  return -1
}

function writeExcess(to: usize, excess: usize): usize {
  for (; excess >= 255; excess -= 255) store<u8>(to++, 255)
  store<u8>(to, excess)
  return to + 1
}

/** Writes a sequence; the last one has a match of length 0. Returns the end of what it wrote. */
export function writeLz4(to: usize, literal: usize, literalLength: usize, distance: usize, length: usize): usize {
  store<u8>(to++, (min<usize>(literalLength, 15) << 4) | (length ? min<usize>(length - 4, 15) : 0))
  if (literalLength >= 15) to = writeExcess(to, literalLength - 15)
  inline.always(copyLiteral(to, literal, literalLength))
  to += literalLength
  if (length == 0) return to
  store<u16>(to, distance)
  return length >= 19 ? writeExcess(to + 2, length - 19) : to + 2
}
