import { elementCount } from '../tensor/tensor.ts'
import { stepAlong, type View } from '../tensor/view.ts'
import { type Range, shareOf } from './look.ts'
import type { Values } from './values.ts'

/** `min`, `max` and `mean` are of the `finite` values, which leave out no-data; they are NaN where there are none. */
export interface Summary {
  finite: number
  nan: number
  infinite: number
  nulls: number
  noData: number
  min: number
  max: number
  mean: number
}

const PIECE = 4096
const PAUSE_EVERY = 2 ** 18
/** Values are summed at this scale, a power of two and so exact, lest the largest doubles overflow. */
const SUM_SCALE = 2 ** -32

/** Reads every element. Pauses now and then, so that the caller can let other work in. */
export function* summarise({ view, read, valid }: Values, noData: number): Generator<void, Summary> {
  const tally = { finite: 0, nan: 0, infinite: 0, nulls: 0, noData: 0, min: Infinity, max: -Infinity, mean: 0 }
  const line = new Float64Array(PIECE)
  let [sum, sincePause] = [0, 0]
  for (const [base, offsets] of pieces(view)) {
    read(base, offsets, line)
    sum += addLine(tally, line, offsets.length, noData)
    if (valid) for (const offset of offsets) tally.nulls += valid[base + offset] === 0 ? 1 : 0
    sincePause += offsets.length
    if (sincePause < PAUSE_EVERY) continue
    sincePause = 0
    yield
  }
  tally.mean = sum / tally.finite / SUM_SCALE
  return { ...tally, nan: tally.nan - tally.nulls, ...(tally.finite === 0 && { min: NaN, max: NaN, mean: NaN }) }
}

export function summaryOf(values: Values, noData: number): Summary {
  const steps = summarise(values, noData)
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

/** Gives the scaled sum of the line's finite values. */
function addLine(tally: Summary, line: Float64Array, length: number, noData: number): number {
  let { min, max } = tally
  let [sum, finite] = [0, 0]
  for (let i = 0; i < length; i++) {
    const value = line[i]
    if (value === noData) tally.noData++
    else if (value - value === 0) {
      if (value < min) min = value
      if (value > max) max = value
      sum += value * SUM_SCALE
      finite++
    } else if (Number.isNaN(value)) tally.nan++
    else tally.infinite++
  }
  tally.finite += finite
  tally.min = min
  tally.max = max
  return sum
}

/** Every element of a view once, as short runs along one long dimension, in no promised order. */
function* pieces(view: View): Generator<[base: number, offsets: Int32Array]> {
  const { shape, strides } = view
  if (elementCount(shape) === 0) return
  if (shape.length === 0) return yield [view.offset, Int32Array.of(0)]
  const cost = (dim: number): number => (shape[dim] >= 64 ? Math.abs(strides[dim]) : 2 ** 32 - shape[dim])
  const along = shape.reduce((best, _, dim) => (cost(dim) < cost(best) ? dim : best), 0)
  const buffer = new Int32Array(Math.min(PIECE, shape[along]))
  const lines = elementCount(shape.with(along, 1))
  const starts = { ...view, shape: shape.with(along, 1), strides: strides.with(along, 0) }
  for (let first = 0; first < shape[along]; first += PIECE) {
    const offsets = buffer.subarray(0, Math.min(PIECE, shape[along] - first))
    for (let i = 0; i < offsets.length; i++) offsets[i] = stepAlong(view, along, first + i)
    for (let line = 0; line < lines; line++) yield [nthElement(starts, line), offsets]
  }
}

function nthElement(view: View, position: number): number {
  let offset = view.offset
  for (let dim = view.shape.length - 1; dim >= 0; dim--) {
    const rest = Math.floor(position / view.shape[dim])
    offset += stepAlong(view, dim, position - rest * view.shape[dim])
    position = rest
  }
  return offset
}

/** The offsets of at most `limit` elements, spread evenly over the view. */
export function spreadOver(view: View, limit: number): Int32Array {
  const total = elementCount(view.shape)
  const offsets = new Int32Array(Math.min(total, limit))
  const step = total / offsets.length
  for (let i = 0; i < offsets.length; i++) {
    // An even step could fall in with a stride and meet one channel only; multiples of the golden ratio never do.
    const jitter = step > 1 ? (i * 0.618033988749895) % 1 : 0
    offsets[i] = nthElement(view, Math.floor((i + jitter) * step))
  }
  return offsets
}

/** The finite values, no-data left out, among at most `limit` elements spread evenly over the view. */
export function sample({ view, read }: Values, noData: number, limit: number): Float64Array {
  const offsets = spreadOver(view, limit)
  const values = new Float64Array(offsets.length)
  read(0, offsets, values)
  let kept = 0
  for (const value of values) if (value - value === 0 && value !== noData) values[kept++] = value
  return values.subarray(0, kept)
}

/** Counts of values in equal bins from `low` to `high`; the last bin includes `high`. */
export function histogram(values: Float64Array, low: number, high: number, bins: number): number[] {
  const counts = Array.from({ length: bins }, () => 0)
  const range: Range = [low, high]
  for (const value of values) {
    if (value >= low && value <= high) counts[Math.min(bins - 1, Math.floor(shareOf(value, range) * bins))]++
  }
  return counts
}
