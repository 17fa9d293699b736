import type { Recipe } from '../recipe/recipe.ts'
import { type DType, numberReader } from '../tensor/dtype.ts'
import { elementCount, type Tensor } from '../tensor/tensor.ts'
import type { Fix } from './fix.ts'
import { KNOWN_SCALINGS } from './known.ts'
import { boundsOf, centred, errorOf, fitLine, type Line, type Points, shortestLine } from './line.ts'
import { LEAST_POINTS, spreadingStep } from './probes.ts'
import { epsilonOf, isFloat, noiseOf, sizeOfRange, type Tolerance } from './tolerance.ts'

/** A row's points, channel by channel. */
export type Lanes = Points[]

const POINTS_OF_A_ROW = 2 ** 10
/** A line from a few rows is less sure beyond their values, so another row may be this many times the noise off it. */
const NEAR = 4
/** A whole number is off its line by at most this, once truncation has been turned into rounding. */
const HALF = 0.5 + 1e-9
/** No short numbers give the integers, and those that were fitted are off by up to this many levels. */
const FITTED_ALLOWANCE = 2 ** -7

/** Finite values from all over two rows of one shape. */
export function lanesOf(a: Tensor, b: Tensor, dim: number | null): Lanes {
  const lanes = Array.from({ length: dim === null ? 1 : b.shape[dim] }, (): Points => ({ x: [], y: [] }))
  const inner = dim === null ? 1 : elementCount(b.shape.slice(dim + 1))
  const readA = numberReader(a.dtype, a.bytes)
  const readB = numberReader(b.dtype, b.bytes)
  const total = elementCount(b.shape)
  const step = spreadingStep(total)
  const wanted = Math.min(total, POINTS_OF_A_ROW * Math.min(lanes.length, 16))
  const add = (at: number): void => {
    if (a.valid?.[at] === 0 || b.valid?.[at] === 0 || !Number.isFinite(readA(at) + readB(at))) return
    const { x, y } = lanes[Math.floor(at / inner) % lanes.length]
    x.push(readA(at))
    y.push(readB(at))
  }
  for (let seen = 0, at = 0; seen < wanted; seen++, at = (at + step) % total) add(at)
  if (wanted === total) return lanes
  // The extremes fix a line best, and in a sparse row the rest may all be zero.
  let lowest = 0
  let highest = 0
  for (let at = 0; at < total; at++) {
    if (readB(at) < readB(lowest)) lowest = at
    if (readB(at) > readB(highest)) highest = at
  }
  add(lowest)
  add(highest)
  return lanes
}

function joined(rows: Lanes[]): Lanes {
  return rows[0].map((_, lane) => ({
    x: rows.flatMap((row) => row[lane].x),
    y: rows.flatMap((row) => row[lane].y),
  }))
}

/** A channel with one value, such as an opaque alpha, takes another's scale. */
function fitLines(lanes: Lanes): Line[] | null {
  const lines = lanes.map(fitLine)
  const some = lines.find((line) => line !== null)
  if (!some || lines.some((line) => line && !(Math.abs(line.scale) > 0 && Number.isFinite(line.scale)))) return null
  return lines.map((line, lane) => line ?? centred(lanes[lane], some.scale))
}

function recipeOf(lines: Line[]): Recipe {
  const listOf = (key: keyof Line): number[] => {
    const numbers = lines.map((line) => line[key] + 0)
    return new Set(numbers).size === 1 ? [numbers[0]] : numbers
  }
  return {
    ...(lines.some(({ scale }) => scale !== 1) && { scale: listOf('scale') }),
    ...(lines.some(({ shift }) => shift !== 0) && { shift: listOf('shift') }),
  }
}

/** Truncation to `y` is rounding to the middle of the values that give it. */
function untruncated(lanes: Lanes): Lanes {
  const isSigned = lanes.some(({ y }) => y.some((value) => value < 0))
  return lanes.map(({ x, y }) => {
    const kept = [...y.keys()].filter((at) => !isSigned || y[at] !== 0)
    return { x: kept.map((at) => x[at]), y: kept.map((at) => y[at] + (y[at] < 0 ? -0.5 : 0.5)) }
  })
}

/**
 * Scales and shifts that may give B's values, the likeliest first. They are fitted to the `trusted` rows, and then to
 * all of the `others` that agree with those.
 */
export function* scalingsFor(
  trusted: Lanes[],
  others: () => Lanes[],
  dtype: DType,
  tolerance: Tolerance,
): Generator<Fix> {
  const first = joined(trusted)
  const rough = fitLines(first)
  if (!rough) return
  const valuesOfB = first.flatMap(({ y }) => y)
  const areWhole = valuesOfB.every(Number.isInteger)
  const noise = noiseOf(dtype, ...boundsOf(valuesOfB), tolerance) + Number(areWhole)
  const isNear = (lanes: Lanes, lines: Line[], limit: number): boolean =>
    lanes.every((points, lane) => errorOf(points, lines[lane]) <= limit)
  if (!isNear(first, rough, noise)) return

  // Where whole numbers lie on the line itself, a row that is one off is no part of it.
  const isExact = areWhole && isNear(first, rough, noise - 1)
  const agreeing = others().filter((row) => isNear(row, rough, NEAR * (isExact ? noise - 1 : noise)))
  const lanes = joined([...trusted, ...agreeing])
  const [low, high] = boundsOf(lanes.flatMap(({ y }) => y))
  const size = sizeOfRange(low, high)
  const allowance = size * (isFloat(dtype) ? epsilonOf(dtype) : 2 * epsilonOf('float32'))
  const roundings: Recipe[] = areWhole ? [{}, { round: true }] : [{}]

  for (const { scale, shift } of KNOWN_SCALINGS) {
    const lines = lanes.map((_, lane) => ({
      scale: scale[lane % scale.length],
      shift: shift?.[lane % scale.length] ?? 0,
    }))
    if (scale.length === lanes.length && isNear(first, lines, noise))
      for (const rounding of roundings) yield { recipe: { ...recipeOf(lines), ...rounding }, allowance }
  }
  if (lanes.some(({ x }) => x.length < LEAST_POINTS)) return

  function* fitted(points: Lanes, rounding: Recipe, leastLimit: number, lastAllowance: number): Generator<Fix> {
    const lines = fitLines(points)
    if (!lines) return
    // A line that is all but the identity would only be a way to stretch the tolerance, or to claim the allowance.
    const least = Math.max(NEAR * allowance, 2 * noiseOf(dtype, low, high, tolerance))
    const moves = points.some(({ x }, lane) => errorOf({ x, y: x }, lines[lane]) > least)
    if (!moves) return
    const errors = points.map((own, lane) => errorOf(own, lines[lane]))
    const shortest = (limitOf: (error: number) => number): Recipe => ({
      ...recipeOf(points.map((own, lane) => shortestLine(own, lines[lane], limitOf(errors[lane])))),
      ...rounding,
    })
    yield { recipe: shortest((error) => Math.max(leastLimit, leastLimit === HALF ? error : 1.5 * error)), allowance }
    yield { recipe: shortest((error) => 1.001 * error), allowance: lastAllowance }
  }
  const stored = Math.max(-low, high) * Math.max(epsilonOf(dtype) / 2, 4 * Number.EPSILON)
  yield* fitted(lanes, isFloat(dtype) ? {} : { round: true }, stored, allowance)
  if (!areWhole) return
  const loose = Math.max(allowance, FITTED_ALLOWANCE)
  yield* fitted(lanes, { round: true }, HALF, isFloat(dtype) ? allowance : loose)
  if (!isFloat(dtype)) yield* fitted(untruncated(lanes), {}, HALF, loose)
}
