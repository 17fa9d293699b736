// Arrow's bitmaps put row 0 in the lowest bit. Bits past the last row may hold anything.

export function bitmapBytes(length: number): number {
  return Math.ceil(length / 8)
}

/** From one byte a row, where any value but 0 is true. */
export function packBits(bytes: Uint8Array): Uint8Array {
  const bitmap = new Uint8Array(bitmapBytes(bytes.length))
  // Branch-free, since masks are often noise: adding 255 carries exactly when the byte is not 0.
  for (let index = 0; index < bytes.length; index++) bitmap[index >>> 3] |= ((bytes[index] + 255) >>> 8) << (index & 7)
  return bitmap
}

/** To one byte a row, 0 or 1. */
export function unpackBits(bitmap: Uint8Array, length: number): Uint8Array {
  const count = bitmapBytes(length)
  const words = new Uint32Array(count * 2)
  for (let index = 0; index < count; index++) {
    // The product holds four copies of a nibble, 7 bits apart, so bit k lands at the bottom of byte k.
    words[2 * index] = ((bitmap[index] & 15) * 0x204081) & 0x01010101
    words[2 * index + 1] = ((bitmap[index] >>> 4) * 0x204081) & 0x01010101
  }
  return new Uint8Array(words.buffer, 0, length)
}

/** Shares the bitmap's memory where `start` is on a byte. */
export function sliceBits(bitmap: Uint8Array, start: number, end: number): Uint8Array {
  if (start % 8 === 0) return bitmap.subarray(start / 8, bitmapBytes(end))
  const result = new Uint8Array(bitmapBytes(end - start))
  copyBits(bitmap, start, result, 0, end - start)
  return result
}

/** Copies into bits that are still 0. A null source stands for all ones, as a validity does. */
export function copyBits(source: Uint8Array | null, from: number, target: Uint8Array, to: number, count: number): void {
  const end = to + count
  while (to < end) {
    const whole = (to & 7) === 0 ? (end - to) >>> 3 : 0
    if (whole === 0) {
      target[to >>> 3] |= (source ? (source[from >>> 3] >>> (from & 7)) & 1 : 1) << (to & 7)
    } else {
      copyWholeBytes(source, from, target.subarray(to >>> 3, (to >>> 3) + whole))
    }
    from += whole * 8 || 1
    to += whole * 8 || 1
  }
}

function copyWholeBytes(source: Uint8Array | null, from: number, target: Uint8Array): void {
  const first = from >>> 3
  const shift = from & 7
  if (!source) target.fill(255)
  else if (shift === 0) target.set(source.subarray(first, first + target.length))
  else {
    for (let index = 0; index < target.length; index++)
      target[index] = (source[first + index] | (source[first + index + 1] << 8)) >>> shift
  }
}

/** The rows that are valid in both. */
export function andBits(a: Uint8Array | null, b: Uint8Array | null, length: number): Uint8Array | null {
  if (!a || !b) return a ?? b
  const result = new Uint8Array(bitmapBytes(length))
  for (let index = 0; index < result.length; index++) result[index] = a[index] & b[index]
  return result
}

const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length)

/** How many of the first `length` bits are set. */
export function countBits(bitmap: Uint8Array, length: number): number {
  const whole = length >>> 3
  let count = length & 7 ? ONES[bitmap[whole] & ((1 << (length & 7)) - 1)] : 0
  for (let index = 0; index < whole; index++) count += ONES[bitmap[index]]
  return count
}

/** The bitmap as an ArrayData's `validity`: null if every row is valid. */
export function asValidity(bitmap: Uint8Array | null, length: number): Uint8Array | null {
  return bitmap && countBits(bitmap, length) < length ? bitmap : null
}
