import { type DType, numberReader } from '../tensor/dtype.ts'
import { elementCount, type TensorRun } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { epsilonOf, isFloat, noiseOf, type Tolerance } from './tolerance.ts'

/** One row of each side: A as it is stored, and B in logical order. It stands for `weight` rows. */
export interface Pair {
  a: TensorRun
  b: TensorRun
  weight: number
}

/** How B's values may come from A's: unchanged but for a cast, on any line, or on any line and then rounded. */
export type Relation = 'same' | 'line' | 'rounded line'

/** Some elements of one channel of B. The first two are its least and its greatest. */
export interface Probes {
  values: number[]
  /** For each probe, its index in B, and the reader of the row of A that it must come from. */
  indices: number[][]
  readers: ((offset: number) => number)[]
  dtype: DType
  areWhole: boolean
}

/** A crop of a mask that is off by one changes a few elements in a hundred. */
const PROBES = 384
/** Elements that are looked through for the extremes, which in a sparse mask are all that tells. */
const LOOKED_AT = { sparse: 2 ** 17, varied: 2 ** 12 }
/** Probes with this many different values are not of a sparse row. */
const VARIED = 32
/** Any two points lie on a line. */
export const LEAST_POINTS = 5
/** With fewer levels than this, anything is within one level of some line. */
const LEAST_ROUNDED_LEVELS = 6

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b)
}

/** A step that visits each of `count` places once, and is spread over them all from the start. */
export function spreadingStep(count: number): number {
  let step = Math.max(1, Math.round(count * 0.618))
  while (greatestDivisor(step, count) > 1) step++
  return step
}

function readerOfA({ a, b }: Pair): (offset: number) => number {
  const read = numberReader(a.dtype, a.bytes)
  return b.dtype === 'bool' ? (offset) => Number(read(offset) !== 0) : read
}

/** From rows of one shape. With a `dim`, only from this `channel` along it, whose own index is then given as 0. */
export function probesOf(pairs: Pair[], dim: number | null, channel: number): Probes {
  const { shape: whole, dtype } = pairs[0].b
  const shape = dim === null ? whole : whole.with(dim, 1)
  const inner = dim === null ? 1 : elementCount(whole.slice(dim + 1))
  const length = elementCount(shape)
  const readersOfB = pairs.map(({ b }) => numberReader(b.dtype, b.bytes))
  const valueAt = (place: number): number => {
    const pair = Math.floor(place / length)
    const at = place % length
    const offset = dim === null ? at : (Math.floor(at / inner) * whole[dim] + channel) * inner + (at % inner)
    return pairs[pair].b.valid?.[offset] === 0 ? NaN : readersOfB[pair](offset)
  }

  const total = length * pairs.length
  const step = spreadingStep(total)
  const places: number[] = []
  const extremes = { low: Infinity, high: -Infinity, places: [0, 0] }
  for (let seen = 0, place = 0; seen < Math.min(total, LOOKED_AT.sparse); seen++, place = (place + step) % total) {
    if (seen === LOOKED_AT.varied && new Set(places.map(valueAt)).size >= VARIED) break
    const value = valueAt(place)
    if (!Number.isFinite(value)) continue
    if (places.length < PROBES) places.push(place)
    if (value < extremes.low) [extremes.low, extremes.places[0]] = [value, place]
    if (value > extremes.high) [extremes.high, extremes.places[1]] = [value, place]
  }
  if (places.length > 0) places.unshift(...extremes.places)

  const strides = rowMajorStrides(shape)
  const readersOfA = pairs.map(readerOfA)
  const values = places.map(valueAt)
  return {
    values,
    indices: places.map((place) => strides.map((stride, at) => Math.floor((place % length) / stride) % shape[at])),
    readers: places.map((place) => readersOfA[Math.floor(place / length)]),
    dtype,
    areWhole: values.every(Number.isInteger),
  }
}

export function spanOf({ values }: Probes): number {
  return values.length > 0 ? values[1] - values[0] : 0
}

/** Whether the probes can tell a right place from a wrong one, under this relation. */
export function canTell(probes: Probes, relation: Relation): boolean {
  if (relation === 'same') return probes.values.length > 0
  if (probes.values.length < LEAST_POINTS + 2 || probes.dtype === 'bool') return false
  return relation === 'line' ? spanOf(probes) > 0 : probes.areWhole && spanOf(probes) >= LEAST_ROUNDED_LEVELS
}

/** Whether A's elements, with these strides from an offset, give the probes. Most offsets fail within three reads. */
export function testOf(
  probes: Probes,
  strides: number[],
  relation: Relation,
  tolerance: Tolerance,
): (offset: number) => boolean {
  const { values, indices, readers, dtype, areWhole } = probes
  const steps: number[] = []
  const read = (probe: number, offset: number): number => {
    steps[probe] ??= indices[probe].reduce((sum, index, dim) => sum + index * strides[dim], 0)
    return readers[probe](offset + steps[probe])
  }
  if (relation === 'same') {
    const atol = isFloat(dtype) ? tolerance.atol + epsilonOf(dtype) ** 2 : 0
    const rtol = isFloat(dtype) ? tolerance.rtol + epsilonOf(dtype) : 0
    return (offset) =>
      values.every((b, probe) => {
        const a = read(probe, offset)
        const error = Math.abs(a - b)
        return error <= atol + rtol * Math.abs(b) || (areWhole && (error <= 0.5 || Math.trunc(a) === b))
      })
  }
  const span = spanOf(probes)
  // The line goes through two probes that are as noisy as the one that is tested.
  const limit = 2 * (relation === 'line' ? noiseOf(dtype, values[0], values[1], tolerance) : 1)
  return (offset) => {
    if (values.length === 0) return true
    const first = read(0, offset)
    if (span === 0) return values.every((_, probe) => relation !== 'line' || read(probe, offset) === first)
    const slope = span / (read(1, offset) - first)
    for (let probe = 2; probe < values.length; probe++)
      if (!(Math.abs(values[0] + slope * (read(probe, offset) - first) - values[probe]) <= limit)) return false
    return true
  }
}
