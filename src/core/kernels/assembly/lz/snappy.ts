// The elements of https://github.com/google/snappy/blob/main/format_description.txt, without the leading length.
import { copyLiteral, copyMatch } from './copy'

/** The number of bytes written, or -1 if the input is invalid or does not fit. */
export function snappyDecompress(from: usize, length: usize, start: usize, capacity: usize): i32 {
  const fromEnd = from + length
  const toEnd = start + capacity
  let to = start
  while (from < fromEnd) {
    const word = load<u32>(from)
    const kind = word & 3
    let count = <usize>((word & 0xff) >> 2) + 1
    if (kind == 0) {
      if (count > 60) {
        const bytes = <u32>count - 60
        count = <usize>(load<u32>(from, 1) & ((<u32>0xffffffff) >> (32 - 8 * bytes))) + 1
        from += bytes
        if (from >= fromEnd || count == 0) return -1
      }
      from++
      if (count > fromEnd - from || count > toEnd - to) return -1
      inline.always(copyLiteral(to, from, count))
      from += count
    } else {
      // The two common kinds alternate at random, so choosing between them without a branch pays.
      const near = kind == 1
      let distance = <usize>select<u32>(((word & 0xe0) << 3) | ((word >> 8) & 0xff), (word >> 8) & 0xffff, near)
      count = select<usize>(((word >> 2) & 7) + 4, count, near)
      if (kind == 3) distance = load<u32>(from++, 1)
      from += kind + 1
      if (distance - 1 >= to - start || count > toEnd - to) return -1
      inline.always(copyMatch(to, distance, count))
    }
    to += count
  }
  return from == fromEnd ? <i32>(to - start) : -1
}

/** Writes a literal, then a match; either may be empty. Returns the end of what it wrote. */
export function writeSnappy(to: usize, literal: usize, literalLength: usize, distance: usize, length: usize): usize {
  if (literalLength > 0) {
    const last = <u32>literalLength - 1
    const bytes: u32 = last < 60 ? 0 : (39 - clz(last)) >> 3
    store<u8>(to, (bytes ? 59 + bytes : last) << 2)
    store<u32>(to, last, 1)
    to += 1 + bytes
    inline.always(copyLiteral(to, literal, literalLength))
    to += literalLength
  }
  while (length > 0) {
    const count = min<usize>(length, 64)
    const near = (<i32>(count - 4 < 8)) & (<i32>(distance < 2048))
    const tag = select<usize>(1 | ((count - 4) << 2) | ((distance >> 8) << 5), 2 | ((count - 1) << 2), near)
    store<u32>(to, <u32>(tag | (distance << 8)))
    to += 3 - near
    length -= count
  }
  return to
}
