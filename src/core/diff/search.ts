import { dimKind } from '../tensor/dim-names.ts'
import { identity, isPermutation, permuted } from '../tensor/permutation.ts'
import { elementCount, sameItems, type TensorRun } from '../tensor/tensor.ts'
import { plainFixes, scaledFixes } from './candidates.ts'
import { Contest, type Entrant } from './contest.ts'
import type { Fix } from './fix.ts'
import { locate, MOST_CHANNELS, ordersFor } from './locate.ts'
import { LEAST_POINTS, type Pair, probesOf, type Relation, spanOf, spreadingStep } from './probes.ts'
import { ownSources, reshapedSources, type Source } from './sources.ts'
import type { Found } from './spell.ts'
import type { Tolerance } from './tolerance.ts'

const RELATIONS: Relation[] = ['same', 'line', 'rounded line']
/** A dimension without a name may be channels, or a vector's features, up to this size. */
const UNNAMED_CHANNELS = 64
/** Rows that lead a search. Small rows are searched several at a time, and more such groups have a spoilt one. */
const LEADS = { large: 6, small: 24 }
/** Places to try, of which a core tries some twenty million a second: in one hunt, in all, and once most rows are explained. */
const BUDGET = { hunt: 2 ** 23, search: 2 ** 26, settled: 2 ** 21 }

/** Null, for one line through all of B, and then each dimension that could be its channels. */
function channelDims({ shape, dimNames, impliedNames }: TensorRun): (number | null)[] {
  const names = dimNames ?? impliedNames
  const dims = identity(shape.length).filter((dim) => shape[dim] > 1)
  const named = dims.filter((dim) => names && dimKind(names[dim]) === 'C' && shape[dim] <= MOST_CHANNELS)
  const small = dims.filter((dim) => shape[dim] <= UNNAMED_CHANNELS).sort((a, b) => shape[a] - shape[b])
  return [null, ...(named.length > 0 ? named : small)]
}

/** The lead, and as many rows like it as give each channel enough points. Each `turn` takes others. */
function groupOf(lead: Pair, pairs: Pair[], dim: number | null, turn: number): Pair[] {
  const points = elementCount(lead.b.shape) / (dim === null ? 1 : lead.b.shape[dim])
  const alike = pairs.filter(
    (pair) => pair !== lead && sameItems(pair.a.shape, lead.a.shape) && sameItems(pair.b.shape, lead.b.shape),
  )
  const count = Math.min(alike.length, Math.ceil(LEAST_POINTS / points) - 1)
  return [lead, ...Array.from({ length: count }, (_, at) => alike[(turn * (count + 1) + at) % alike.length])]
}

/** What the shapes and names alone suggest. It is all there is to go by where rows are blank or empty. */
function evident({ a, b }: Pair, varies: boolean): Found[] {
  const [own] = ownSources(a, b.shape.length)
  const names = a.dimNames && permuted(a.dimNames, a.permutation)
  const byName = (names && b.dimNames?.map((name) => names.indexOf(name))) ?? []
  const [bySize] = own ? ordersFor(b.shape, own.shape) : []
  const placed = (source: Source, order: number[]): Found => {
    const placement = { order, starts: order.map(() => 0), steps: order.map(() => 1), channels: null }
    return { a, b, source, placement, varies }
  }
  const orders = [byName, identity(b.shape.length), bySize ?? []].filter(
    (order) => own && isPermutation(order, b.shape.length) && sameItems(permuted(own.shape, order), b.shape),
  )
  if (orders.length > 0) return [placed(own, orders[0])]
  return [placed({ shape: b.shape, strides: [], isReshaped: true }, identity(b.shape.length))]
}

/**
 * The simplest fix that explains the most of a sample, which is none if A does as well by itself. `known` fixes take
 * part too. The result is a guess until every row has been through it.
 */
export function searchFix(pairs: Pair[], tolerance: Tolerance, known: Fix[] = []): Entrant {
  const contest = new Contest(pairs, tolerance)
  for (const fix of known) contest.enter(fix)
  if (contest.isWon) return contest.best
  const varies = pairs.some(({ a }) => !sameItems(a.shape, pairs[0].a.shape))
  const isSettled = (): boolean => contest.best.weight > contest.total / 2
  let left = BUDGET.search

  for (const found of evident(pairs[0], varies)) for (const fix of plainFixes(found)) contest.enter(fix)

  function follow(lead: Pair, sources: Source[], turn: number): void {
    const { a, b } = lead
    for (const dim of channelDims(b)) {
      const group = groupOf(lead, pairs, dim, turn)
      const probes = identity(dim === null ? 1 : b.shape[dim]).map((channel) => probesOf(group, dim, channel))
      for (const relation of RELATIONS) {
        const allowed = Math.min(left, isSettled() ? BUDGET.settled : BUDGET.hunt)
        const budget = { left: allowed }
        for (const source of sources) {
          for (const placement of locate(source, { shape: b.shape, dim, probes, relation, tolerance, budget })) {
            const found = { a, b, source, placement, varies }
            const fixes = relation === 'same' ? plainFixes(found) : scaledFixes(found, group, pairs, tolerance)
            for (const fix of fixes) contest.enter(fix, lead)
          }
          if (contest.isWon) return
        }
        left -= allowed - budget.left
        // Another row, which this fix does not explain, will tell more than further readings of this one.
        if (isSettled() && contest.best.explained.has(lead)) return
      }
    }
  }

  const step = spreadingStep(pairs.length)
  const spread = pairs.map((_, at) => pairs[(at * step) % pairs.length])
  const isSmall = ({ b }: Pair): boolean => elementCount(b.shape) < LEAST_POINTS * Math.max(1, ...b.shape)
  const sourcesOf = [
    ({ a, b }: Pair): Source[] => ownSources(a, b.shape.length),
    ({ a, b }: Pair): Source[] =>
      isSettled() && elementCount(a.shape) > elementCount(b.shape) ? [] : reshapedSources(a, b.shape),
  ]
  for (const sources of sourcesOf) {
    let turn = 0
    for (const lead of spread) {
      if (contest.isWon || left <= 0 || turn >= LEADS[isSmall(lead) ? 'small' : 'large']) break
      if (contest.best.explained.has(lead) || elementCount(lead.b.shape) * elementCount(lead.a.shape) === 0) continue
      if (isSmall(lead) || spanOf(probesOf([lead], null, 0)) > 0) follow(lead, sources(lead), turn++)
    }
  }
  // Rows that each hold one value still show a line between them.
  if (!isSettled())
    for (const found of evident(pairs[0], varies))
      for (const fix of scaledFixes(found, pairs, pairs, tolerance)) contest.enter(fix)
  return contest.best
}
