import { identity } from '../tensor/permutation.ts'
import { canTell, type Probes, type Relation, spanOf, testOf } from './probes.ts'
import type { Source } from './sources.ts'
import type { Tolerance } from './tolerance.ts'

/** Where B lies in a source: index `i` of its dimension `d` is `starts[d] + i * steps[d]` of dimension `order[d]`. */
export interface Placement {
  order: number[]
  starts: number[]
  steps: number[]
  /** Along this dimension of B, the source's indices are listed instead. */
  channels: { dim: number; picks: number[] } | null
}

export interface Hunt {
  shape: number[]
  /** The dimension of B whose channels may each have a place and a line of their own. */
  dim: number | null
  /** For each of them, or else one for the whole. */
  probes: Probes[]
  relation: Relation
  tolerance: Tolerance
  /** How many more places may be tried. */
  budget: { left: number }
}

/** More places fit only in rows that are blank or smooth, and other rows decide better. */
const MOST_PLACEMENTS = 64
/** Setting up an orientation takes about as long as trying this many places. */
const ORIENTATION_COST = 16
export const MOST_CHANNELS = 1024

/** The orders of the source's dimensions that have room for these sizes, the tightest first. */
export function* ordersFor(sizes: number[], room: number[], order: number[] = []): Generator<number[]> {
  if (order.length === sizes.length) return yield order
  const free = identity(room.length).filter((dim) => !order.includes(dim))
  const needed = sizes.slice(order.length).sort((a, b) => a - b)
  const spare = free.sort((a, b) => room[a] - room[b])
  if (needed.some((size, at) => size > room[spare[at]])) return
  // Dimensions of size 1 are all alike.
  const firstUnit = spare.find((dim) => room[dim] === 1)
  for (const dim of spare)
    if (room[dim] >= sizes[order.length] && (room[dim] !== 1 || dim === firstUnit))
      yield* ordersFor(sizes, room, [...order, dim])
}

export function* product<T>(choices: T[][], chosen: T[] = []): Generator<T[]> {
  if (chosen.length === choices.length) return yield chosen
  for (const choice of choices[chosen.length]) yield* product(choices, [...chosen, choice])
}

/** Forwards or backwards; and every second or third index, if that spans the dimension. */
function stepsFor(size: number, room: number): number[] {
  if (size === 1) return [1]
  const spanning = [...new Set([Math.floor(room / size), Math.ceil(room / size)])]
  return [1, ...spanning.filter((step) => step > 1 && (size - 1) * step < room)].flatMap((step) => [step, -step])
}

/** The lists of the source's channels that could be B's, given which of them fit each. */
function choosePicks(fitting: number[][], room: number): number[][] {
  if (fitting.some((channels) => channels.length === 0)) return []
  if (room === 1) return [fitting.map(() => 0)]
  const straight = identity(fitting.length)
  const taken = new Set<number>()
  const greedy: number[] = []
  for (const channel of straight.toSorted((a, b) => fitting[a].length - fitting[b].length)) {
    const free = fitting[channel].filter((pick) => !taken.has(pick))
    greedy[channel] = free.includes(channel) ? channel : (free[0] ?? -1)
    taken.add(greedy[channel])
  }
  return [straight, straight.toReversed(), greedy].filter((picks) =>
    picks.every((pick, channel) => fitting[channel].includes(pick)),
  )
}

/** The placements in a source that the probes allow. */
export function locate(source: Source, { shape, dim, probes, relation, tolerance, budget }: Hunt): Placement[] {
  const lead = probes.reduce((widest, each) => (spanOf(each) > spanOf(widest) ? each : widest))
  if (!canTell(lead, relation)) return []
  const sizes = dim === null ? shape : shape.with(dim, 1)
  const found: Placement[] = []
  const isSpent = (): boolean => budget.left <= 0 || found.length >= MOST_PLACEMENTS

  function tryOrientation(order: number[], steps: number[]): void {
    const room = order.map((from) => source.shape[from])
    const units = order.map((from) => source.strides[from])
    const strides = units.map((unit, at) => unit * steps[at])
    const fits = testOf(lead, strides, relation, tolerance)
    const starts = sizes.map(() => 0)
    const accept = (offset: number): void => {
      if (dim === null) return void found.push({ order, starts: [...starts], steps, channels: null })
      const first = offset - starts[dim] * units[dim]
      const fitting: number[][] = []
      for (const own of probes) {
        const test = testOf(own, strides, relation, tolerance)
        fitting.push(identity(room[dim]).filter((pick) => test(first + pick * units[dim])))
        budget.left -= room[dim]
        if (fitting.at(-1)!.length === 0) return
      }
      for (const picks of choosePicks(fitting, room[dim]))
        found.push({ order, starts: starts.with(dim, 0), steps, channels: { dim, picks } })
    }
    const visit = (at: number, offset: number): void => {
      if (at === sizes.length) {
        budget.left--
        if (fits(offset)) accept(offset)
        return
      }
      const reach = (sizes[at] - 1) * Math.abs(steps[at])
      for (let low = 0; low + reach < room[at] && !isSpent(); low++) {
        starts[at] = steps[at] < 0 ? low + reach : low
        visit(at + 1, offset + starts[at] * units[at])
      }
    }
    visit(0, 0)
  }

  for (const order of ordersFor(sizes, source.shape)) {
    if (--budget.left <= 0) break
    const channels = dim === null ? 1 : source.shape[order[dim]]
    if (dim !== null && channels > 1 && (channels < shape[dim] || channels > MOST_CHANNELS)) continue
    for (const steps of product(order.map((from, at) => stepsFor(sizes[at], source.shape[from])))) {
      if (isSpent()) return found
      budget.left -= ORIENTATION_COST
      tryOrientation(order, steps)
    }
  }
  return found
}
