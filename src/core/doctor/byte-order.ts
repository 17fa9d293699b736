import { type DType, itemSize } from '../tensor/dtype.ts'
import type { ElementType } from './bytes.ts'
import { scatter } from './probe.ts'

const SAMPLES = 4096
/** Values are compared with those this far on, which is the next pixel for grey, RGB and RGBA. */
const LAGS = [1, 3, 4]
/**
 * What a reading pays, in bits a value, for leaving bytes out. It settles ties and near ties.
 * Headers are commoner than trailers.
 */
const HEADER_COST = 0.02
const TRAILER_COST = 0.04
/** Pairs whose upper bytes are one apart tell the most, and may be few. */
const CARRY_WEIGHT = 16

/** Each byte at which the first value could start, in each byte order. */
export function alignmentsOf(dtype: DType): ElementType[] {
  return Array.from({ length: itemSize(dtype) }, (_, skipBytes) =>
    skipBytes > 0 ? { dtype, skipBytes } : { dtype },
  ).flatMap((element) => [element, { ...element, bigEndian: true }])
}

/** Where in each element's place in the row the leading byte of a value lies. */
function upperByte({ dtype, bigEndian, skipBytes = 0 }: ElementType): number {
  const size = itemSize(dtype)
  // Pictures use only the lower half of an int32.
  const rank = dtype === 'int32' ? 1 : size - 1
  return (skipBytes + (bigEndian ? size - 1 - rank : rank)) % size
}

/**
 * The bits that it takes to tell a value from its neighbour, judged by its two leading bytes. Paired wrongly, the lower
 * one no longer wraps round just as the upper one steps, which costs more.
 */
function roughness(rows: readonly Uint8Array[], reading: ElementType, carryWeight: number): number {
  const size = itemSize(reading.dtype)
  // Readings that share their upper byte are measured at the same places, so that little noise comes between them.
  const upper = upperByte(reading)
  const toLower = reading.bigEndian ? 1 : -1
  const bitsAt = (lag: number): number => {
    let bits = 0
    let weights = 0
    for (let sample = 0; sample < SAMPLES; sample++) {
      const row = rows[sample % rows.length]
      const at = upper + size * (1 + scatter(sample, Math.floor(row.length / size) - lag - 2))
      const next = at + lag * size
      const upperStep = row[next] - row[at]
      const weight = Math.abs(upperStep) === 1 ? carryWeight : 1
      weights += weight
      const step = 256 * upperStep + row[next + toLower] - row[at + toLower]
      // As 16 signed bits, so that a step across zero is a small one.
      bits += weight * Math.log2(1 + Math.abs((step << 16) >> 16))
    }
    return bits / weights
  }
  return Math.min(...LAGS.map(bitsAt))
}

function cheapest(rows: readonly Uint8Array[], readings: readonly ElementType[], carryWeight: number): ElementType {
  const costs = readings.map((reading) => {
    const { dtype, skipBytes = 0 } = reading
    const hasTrailer = (rows[0].length - skipBytes) % itemSize(dtype) !== 0
    return roughness(rows, reading, carryWeight) + (skipBytes > 0 ? HEADER_COST : 0) + (hasTrailer ? TRAILER_COST : 0)
  })
  return readings[costs.indexOf(Math.min(...costs))]
}

/** The one of these readings whose values run most smoothly; null if there is none. */
export function smoothest(rows: readonly Uint8Array[], readings: readonly ElementType[]): ElementType | null {
  if (readings.length === 0) return null
  // The upper byte comes first, since only readings that share it have the same carries to be judged by.
  const upper = upperByte(cheapest(rows, readings, 1))
  const sharing = readings.filter((reading) => upperByte(reading) === upper)
  return cheapest(rows, sharing, CARRY_WEIGHT)
}
