// The data of a PNG file. Section numbers are those of https://www.w3.org/TR/png-3/
export { deflate } from './png/deflate'
export const base: usize = __heap_base

const PAETH = 4

function distance(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a))
}

/** Section 9.4, without leaving eight bits: a third distance that does not fit is never the least. */
function paeth(left: v128, above: v128, corner: v128): v128 {
  const toLeft = distance(above, corner)
  const toAbove = distance(left, corner)
  const areOpposed = v128.xor(i8x16.ge_u(left, corner), i8x16.ge_u(above, corner))
  const toCorner = v128.bitselect(distance(toLeft, toAbove), i8x16.add_sat_u(toLeft, toAbove), areOpposed)
  const other = v128.bitselect(above, corner, i8x16.le_u(toAbove, toCorner))
  return v128.bitselect(left, other, i8x16.le_u(toLeft, i8x16.min_u(toAbove, toCorner)))
}

/**
 * Writes `rows` rows of `rowBytes`, each after its filter type. The row above them lies before `from`. A `pixelBytes` of 0
 * leaves them unfiltered. It reads and writes up to 16 bytes beyond either end.
 */
export function filter(from: usize, rows: u32, rowBytes: usize, pixelBytes: usize, to: usize): void {
  for (; rows > 0; rows--, from += rowBytes, to += rowBytes) {
    store<u8>(to++, pixelBytes ? PAETH : 0)
    if (!pixelBytes) {
      memory.copy(to, from, rowBytes)
      continue
    }
    const above = from - rowBytes
    for (let at: usize = 0; at < pixelBytes; at++) store<u8>(to + at, load<u8>(from + at) - load<u8>(above + at))
    for (let at = pixelBytes; at < rowBytes; at += 16) {
      const guess = inline.always(
        paeth(v128.load(from + at - pixelBytes), v128.load(above + at), v128.load(above + at - pixelBytes)),
      )
      v128.store(to + at, i8x16.sub(v128.load(from + at), guess))
    }
  }
}

const ADLER_MODULUS = 65521

/** RFC 1950, section 8.2. The sum of no bytes is 1. */
export function adler32(before: u32, from: usize, length: usize): u32 {
  let low = <u64>(before & 0xffff)
  let high = <u64>(before >> 16)
  for (const end = from + length; from < end; low %= ADLER_MODULUS, high %= ADLER_MODULUS) {
    for (const stop = min(end, from + (1 << 20)); from < stop; from++) {
      low += load<u8>(from)
      high += low
    }
  }
  return <u32>(low | (high << 16))
}
