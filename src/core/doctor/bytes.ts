import { type DType, itemSize, numberReader, swapBytes } from '../tensor/dtype.ts'
import { scatter } from './probe.ts'

export interface ElementType {
  dtype: DType
  bigEndian?: boolean
}

const WIDEST = 8
const SAMPLES = 4096
const BINS = 32

/** Evenly spread groups of eight bytes, back to back, without those that are all background. */
function sampleWords(rows: readonly Uint8Array[]): Uint8Array {
  const words = new Uint8Array(SAMPLES * WIDEST)
  let filled = 0
  for (let sample = 0; sample < SAMPLES; sample++) {
    const row = rows[sample % rows.length]
    const at = scatter(sample, Math.floor(row.length / WIDEST)) * WIDEST
    const word = row.subarray(at, at + WIDEST)
    if (word.some((byte) => byte !== word[0])) words.set(word, WIDEST * filled++)
  }
  return words.subarray(0, filled * WIDEST)
}

/** Whether the bytes at two places of each `size`-byte element are spread differently over 0…255. */
function lanesDiffer(words: Uint8Array, size: number, first: number, second: number): boolean {
  const surplus = new Int32Array(BINS)
  for (let at = 0; at < words.length; at += size) {
    surplus[(words[at + first] * BINS) >> 8]++
    surplus[(words[at + second] * BINS) >> 8]--
  }
  return surplus.reduce((sum, count) => sum + Math.abs(count), 0) > (0.4 * words.length) / size
}

/** The sizes of the values that are not 0, in rising order; NaN counts as infinite. */
function magnitudes(words: Uint8Array, dtype: DType): (share: number) => number {
  const read = numberReader(dtype, words)
  const sizes = Float64Array.from({ length: words.length / itemSize(dtype) }, (_, index) => Math.abs(read(index)))
  const sorted = sizes.filter((size) => size !== 0).sort()
  return (share) => sorted[Math.floor(share * (sorted.length - 1))]
}

/** Whether nearly all values are of a size that measurements have. Other bytes make wild floats. */
function isModest(words: Uint8Array, dtype: DType, smallest: number, largest: number): boolean {
  const size = magnitudes(words, dtype)
  return size(0.05) > smallest && size(0.95) < largest
}

function roughness(words: Uint8Array, dtype: DType): number {
  const [read, perWord] = [numberReader(dtype, words), WIDEST / itemSize(dtype)]
  let sum = 0
  for (let at = 0; at < words.length / itemSize(dtype); at += perWord) sum += Math.abs(read(at + 3) - read(at))
  return sum
}

function sixteenBitType(words: Uint8Array): ElementType {
  const swapped = swapBytes(words, 2)
  const smoothest = (bytes: Uint8Array): number => Math.min(roughness(bytes, 'uint16'), roughness(bytes, 'int16'))
  const isFloat = isModest(words, 'float16', 2e-3, 300) && magnitudes(words, 'float16')(0.5) > 0.04
  // The exponents that pictures use in bfloat16 all read as float16 values between 1 and 4.
  if (isFloat && isModest(words, 'float16', 1, 3.8)) return { dtype: 'bfloat16' }
  if (isFloat) return { dtype: 'float16' }
  const bigEndian = smoothest(swapped) < 0.7 * smoothest(words)
  const ordered = bigEndian ? swapped : words
  // Signed values gather at both ends of the unsigned range, and leave its middle empty.
  const isSigned = magnitudes(ordered, 'uint16')(0.99) >= 2 ** 15 && magnitudes(ordered, 'int16')(0.99) < 2 ** 14
  const dtype = isSigned ? 'int16' : 'uint16'
  return bigEndian ? { dtype, bigEndian } : { dtype }
}

/** The wider type that raw bytes seem to hold: unlike pixels, the high and low bytes of a number look different. */
export function guessElementType(rows: readonly Uint8Array[]): ElementType | null {
  const words = sampleWords(rows)
  const fits = (size: number): boolean => words.length > 0 && rows.every((row) => row.length % size === 0)
  const hasHighByte = (size: number): boolean => lanesDiffer(words, size, size / 2 - 1, size - 1)
  if (fits(8) && hasHighByte(8) && isModest(words, 'float64', 1e-9, 1e9)) return { dtype: 'float64' }
  if (hasHighByte(4) || lanesDiffer(words, 4, 0, 2)) {
    if (fits(4) && isModest(words, 'float32', 1e-9, 1e9)) return { dtype: 'float32' }
    // Otherwise one byte in four is alpha.
    return fits(4) && isModest(words, 'int32', 0, 2 ** 16) ? { dtype: 'int32' } : null
  }
  // Eight bits are widened to sixteen by repeating the byte.
  const isRepeated = fits(2) && words.every((byte, at) => byte === words[at ^ 1])
  if (isRepeated && words.some((byte, at) => byte !== words[at ^ 2])) return { dtype: 'uint16' }
  return fits(2) && hasHighByte(2) ? sixteenBitType(words) : null
}
