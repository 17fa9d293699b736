import { type DType, itemSize, numberReader, swapBytes } from '../tensor/dtype.ts'
import { alignmentsOf, smoothest } from './byte-order.ts'
import type { ElementType } from './bytes.ts'
import { scatter } from './probe.ts'

const WORD = 8
const SAMPLES = 4096
const BINS = 32
/** Fewer bytes than the smallest picture has show nothing. */
const SHORTEST_ROW = 64
/** Two histograms differ if their counts are this share of the samples apart; chance gives about a quarter of it. */
const DIFFERENT_SPREAD = 0.4
/** The share of values that may lie on either side of a range that holds "nearly all". */
const STRAYS = 0.05
/** A byte that is 255 in this share of the words is an opacity. */
const OPAQUE_SHARE = 0.25

type Range = readonly [smallest: number, largest: number]

/** The sizes that measurements have. Other bytes, read as floats, run far beyond them. */
const MEASUREMENTS: Range = [1e-9, 1e9]
const SMALL_INTEGERS: Range = [0, 2 ** 16]
/** From one level in 255 to a little over 255, and half of them more than dark. */
const HALF_FLOAT_PIXELS: Range = [2e-3, 300]
const DARK = 0.04
/** The exponents that pictures use in bfloat16 all read as float16 values in this range. */
const MISREAD_BFLOATS: Range = [1, 3.8]

/** Evenly spread groups of eight bytes, back to back, without those that are all background. */
function sampleWords(rows: readonly Uint8Array[], skipBytes: number): Uint8Array {
  const words = new Uint8Array(SAMPLES * WORD)
  let filled = 0
  for (let sample = 0; sample < SAMPLES; sample++) {
    const row = rows[sample % rows.length]
    const at = skipBytes + scatter(sample, Math.floor((row.length - skipBytes) / WORD)) * WORD
    let varies = false
    for (let byte = 0; byte < WORD; byte++) {
      words[filled + byte] = row[at + byte]
      varies ||= row[at + byte] !== row[at]
    }
    if (varies) filled += WORD
  }
  return words.subarray(0, filled)
}

/** Whether the bytes at two places of each `size`-byte element are spread differently over 0…255. */
function lanesDiffer(words: Uint8Array, size: number, first: number, second: number): boolean {
  const surplus = new Int32Array(BINS)
  for (let at = 0; at < words.length; at += size) {
    surplus[(words[at + first] * BINS) >> 8]++
    surplus[(words[at + second] * BINS) >> 8]--
  }
  return surplus.reduce((sum, count) => sum + Math.abs(count), 0) > (DIFFERENT_SPREAD * words.length) / size
}

/** The share of the `size`-byte elements that have this byte at this place. */
function shareOfByte(words: Uint8Array, size: number, lane: number, byte: number): number {
  let count = 0
  for (let at = lane; at < words.length; at += size) if (words[at] === byte) count++
  return (count * size) / words.length
}

/** Of the values that are not 0, the share whose size is `limit` or more. NaN counts as infinite. */
function shareFrom(words: Uint8Array, dtype: DType, limit: number): number {
  const read = numberReader(dtype, words)
  let counted = 0
  let large = 0
  for (let index = words.length / itemSize(dtype) - 1; index >= 0; index--) {
    const size = Math.abs(read(index))
    if (size === 0) continue
    counted++
    if (!(size < limit)) large++
  }
  return large / counted
}

function isWithin(words: Uint8Array, dtype: DType, [smallest, largest]: Range): boolean {
  return shareFrom(words, dtype, largest) < STRAYS && shareFrom(words, dtype, smallest) > 1 - STRAYS
}

function isFloat(words: Uint8Array, dtype: DType): boolean {
  const size = itemSize(dtype)
  const isFixed = (lane: number): boolean => shareOfByte(words, size, lane, words[lane]) === 1
  // Whole numbers end in zero bytes. Read backwards, those come straight after the exponent.
  return isWithin(words, dtype, MEASUREMENTS) && !(isFixed(size - 2) && !isFixed(0))
}

function sixteenBitType(words: Uint8Array): DType {
  if (isWithin(words, 'float16', HALF_FLOAT_PIXELS) && shareFrom(words, 'float16', DARK) > 0.5) {
    return isWithin(words, 'float16', MISREAD_BFLOATS) ? 'bfloat16' : 'float16'
  }
  // Signed values gather at both ends of the unsigned range, and leave its middle empty.
  const isSigned = shareFrom(words, 'uint16', 2 ** 15) >= 0.01 && shareFrom(words, 'int16', 2 ** 14) < 0.01
  return isSigned ? 'int16' : 'uint16'
}

/** Eight bits are widened to sixteen by repeating the byte. */
function isWidened(words: Uint8Array): boolean {
  return words.every((byte, at) => byte === words[at ^ 1]) && words.some((byte, at) => byte !== words[at ^ 2])
}

/**
 * The wider type that raw bytes seem to hold: unlike pixels, the high and low bytes of a number look different. Its
 * `skipBytes` is only the part of a header that puts the values out of step; the search for lines finds the rest.
 */
export function guessElementType(rows: readonly Uint8Array[]): ElementType | null {
  if (rows[0].length < SHORTEST_ROW) return null
  const sampled = Array.from({ length: WORD }, (_, skipBytes) => sampleWords(rows, skipBytes))
  const [plain] = sampled
  const wordsOf = ({ dtype, bigEndian, skipBytes = 0 }: ElementType): Uint8Array =>
    bigEndian ? swapBytes(sampled[skipBytes], itemSize(dtype)) : sampled[skipBytes]
  const best = (readings: ElementType[], fits: (words: Uint8Array) => boolean): ElementType | null =>
    smoothest(
      rows,
      readings.filter((reading) => fits(wordsOf(reading))),
    )

  const double = best(alignmentsOf('float64'), (words) => lanesDiffer(words, 8, 3, 7) && isFloat(words, 'float64'))
  if (double) return double
  if (lanesDiffer(plain, 4, 1, 3) || lanesDiffer(plain, 4, 0, 2)) {
    // RGBA also repeats every four bytes, and a dull colour can pass for an exponent.
    const hasAlpha = [0, 1, 2, 3].some((lane) => shareOfByte(plain, 4, lane, 255) > OPAQUE_SHARE)
    const floats = hasAlpha ? [{ dtype: 'float32' as const }] : alignmentsOf('float32')
    return (
      best(floats, (words) => isFloat(words, 'float32')) ??
      best(alignmentsOf('int32'), (words) => isWithin(words, 'int32', SMALL_INTEGERS))
    )
  }
  const pairs = alignmentsOf('uint16')
  const widened = pairs.find((reading) => isWidened(wordsOf(reading)))
  if (widened || !lanesDiffer(plain, 2, 0, 1)) return widened ?? null
  const pair = smoothest(rows, pairs)!
  return { ...pair, dtype: sixteenBitType(wordsOf(pair)) }
}
