import { identity } from '../tensor/permutation.ts'
import { elementCount } from '../tensor/tensor.ts'
import { extent, type View } from '../tensor/view.ts'

/** How a view reads one stored element. */
export interface Reading {
  /** 0 where it is skipped; 2 stands for any more than one. */
  times: 0 | 1 | 2
  /** One index that reads it. */
  index: number[] | null
}

interface Level {
  dim: number
  stride: number
  /** The highest position along the dimension, counted from its lowest address. */
  last: number
  /** The indices that read a position. */
  indicesAt(position: number): number[]
  /** The farthest that the faster dimensions reach, and a divisor of whatever they add. */
  innerReach: number
  innerStep: number
}

/** Inverting overlapping strides is a knapsack problem, so the search for one element is cut short. */
const MAX_TRIES = 400

/** The inverse of `elementOffset`. An element is null only where overlapping strides make the search too long. */
export function readingsOf(view: View): (element: number) => Reading | null {
  const reach = extent(view)
  if (!reach) return () => ({ times: 0, index: null })
  const levels = levelsOf(view)
  const broadcast = isBroadcast(view)

  return (element) => {
    const at = view.shape.map(() => 0)
    let [index, times, tries] = [null as number[] | null, 0, 0]
    const search = (depth: number, rest: number, ways: number): void => {
      if (depth === levels.length) {
        if (rest === 0) [index, times] = [index ?? [...at], times + ways]
        return
      }
      const { dim, stride, last, innerReach, innerStep } = levels[depth]
      const highest = Math.min(last, Math.floor(rest / stride))
      let position = Math.max(0, Math.ceil((rest - innerReach) / stride))
      for (; position <= highest && times < 2 && tries++ < MAX_TRIES; position++) {
        const left = rest - position * stride
        const indices = left % innerStep === 0 ? levels[depth].indicesAt(position) : []
        at[dim] = indices[0]
        if (indices.length > 0) search(depth + 1, left, ways * indices.length)
      }
    }
    search(0, element - reach.first, broadcast ? 2 : 1)
    return times === 0 && tries >= MAX_TRIES ? null : { times: Math.min(times, 2) as Reading['times'], index }
  }
}

function isBroadcast({ shape, strides }: View): boolean {
  return shape.some((size, dim) => size > 1 && strides[dim] === 0)
}

/** The dimensions that move through memory, slowest first, each made to run forwards. */
function levelsOf({ shape, strides, picks }: View): Level[] {
  const moving = identity(shape.length).filter((dim) => shape[dim] > 1 && strides[dim] !== 0)
  const levels: Level[] = []
  let [innerReach, innerStep] = [0, 0]
  for (const dim of moving.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]))) {
    const stride = Math.abs(strides[dim])
    const along = positionsAlong(shape[dim], picks[dim], Math.sign(strides[dim]))
    levels.unshift({ dim, stride, ...along, innerReach, innerStep: innerStep || 1 })
    innerReach += along.last * stride
    innerStep = greatestCommonDivisor(innerStep, stride)
  }
  return levels
}

function positionsAlong(size: number, picks: number[] | null, sign: number): Pick<Level, 'last' | 'indicesAt'> {
  if (!picks) return { last: size - 1, indicesAt: (position) => [sign > 0 ? position : size - 1 - position] }
  const signed = picks.map((pick) => pick * sign)
  const [lowest, highest] = [signed.reduce((a, b) => Math.min(a, b)), signed.reduce((a, b) => Math.max(a, b))]
  const indices = new Map<number, number[]>()
  signed.forEach((pick, index) =>
    indices.set(pick - lowest, [...(indices.get(pick - lowest) ?? []), index].slice(0, 2)),
  )
  return { last: highest - lowest, indicesAt: (position) => indices.get(position) ?? [] }
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b)
}

/** How many of the row's elements the view leaves out; null where it may read some twice. */
export function skippedCount(view: View, elements: number): number | null {
  if (elementCount(view.shape) === 0) return elements
  const picksTwice = view.picks.some((picks) => picks && new Set(picks).size < picks.length)
  const overlaps = picksTwice || isBroadcast(view) || levelsOf(view).some((level) => level.stride <= level.innerReach)
  return overlaps ? null : elements - elementCount(view.shape)
}

/** Steps of the golden ratio do not fall into step with any stride. */
const GOLDEN_STEP = 0.618033988749895

/**
 * Evenly spread elements that stand for each of `slots` equal parts of the row. Where a short `period` repeats, as
 * interleaved channels do, a slot keeps to one phase of it, so that the pattern survives shrinking.
 */
export function sampleSlot(slot: number, slots: number, elements: number, period: number, count: number): number[] {
  const [start, span] = [(slot * elements) / slots, elements / slots]
  return Array.from({ length: count }, (_, sample) => {
    const element = Math.floor(start + (((slot * count + sample) * GOLDEN_STEP) % 1) * span)
    const inPhase = element - (element % period) + (slot % period)
    return elements > slots && inPhase < elements ? inPhase : Math.min(element, elements - 1)
  })
}

/**
 * For a `cycle` that is too long for stripes and too short for the slots to follow: the same places in the cycle that
 * the slot starts in. Places that differed from slot to slot would beat with it, and draw waves.
 */
export function sampleCycle(slot: number, slots: number, elements: number, cycle: number, count: number): number[] {
  const start = cycle * Math.min(Math.floor((slot * elements) / slots / cycle), Math.floor(elements / cycle) - 1)
  return Array.from({ length: count }, (_, sample) => {
    return start + Math.floor(((sample + ((sample * GOLDEN_STEP) % 1)) * cycle) / count)
  })
}
