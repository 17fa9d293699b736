import { elementCount } from '../tensor/tensor.ts'
import { applyFix, type Fix } from './fix.ts'
import { ordersFor } from './locate.ts'
import type { Pair } from './probes.ts'
import { ownSources } from './sources.ts'
import { spell } from './spell.ts'
import { addRows, emptyTally } from './tally.ts'
import { isFloat, type Tolerance } from './tolerance.ts'

/** All the orders of four equal sizes. */
const MOST_ORDERS = 24
/** Each order goes through this many rows of the sample. */
const ROWS_TRIED = 4

/** Of the orders of A's dimensions that give B's shape, the one that leaves the least error. */
export function nearestOrder(pairs: Pair[], tolerance: Tolerance): Fix | null {
  const [{ a, b }] = pairs
  const [source] = ownSources(a, b.shape.length)
  // Bytes against floats would only measure the change of scale.
  const areAlike = a.dtype === b.dtype || (isFloat(a.dtype) && isFloat(b.dtype))
  if (!source || !areAlike || elementCount(a.shape) !== elementCount(b.shape)) return null
  const tried: { fix: Fix; error: number }[] = []
  for (const order of ordersFor(b.shape, source.shape)) {
    const placement = { order, starts: order.map(() => 0), steps: order.map(() => 1), channels: null }
    const fix = { recipe: spell({ a, b, source, placement, varies: false })[0], allowance: 0 }
    const tally = emptyTally()
    for (const pair of pairs.slice(0, ROWS_TRIED)) addRows(tally, applyFix(pair.a, fix)[0], pair.b, 0, fix, tolerance)
    tried.push({ fix, error: tally.shapesDisagree ? Infinity : tally.sum })
    if (tried.length === MOST_ORDERS) break
  }
  return tried.sort((one, other) => one.error - other.error).at(0)?.fix ?? null
}
