import type { Fix } from '../../core/diff/fix.ts'
import { nearestOrder } from '../../core/diff/nearest-order.ts'
import { extremesOf } from '../../core/diff/pictures.ts'
import type { Pair } from '../../core/diff/probes.ts'
import type { Nearest } from '../../core/diff/result.ts'
import { searchFix } from '../../core/diff/search.ts'
import { isFloat, type Tolerance } from '../../core/diff/tolerance.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { layoutOf } from '../../core/tensor/tensor.ts'
import type { Context } from '../../formats/context.ts'
import type { Verified } from './explain.ts'
import { passOver, type Sides } from './pass.ts'
import { samplePairs } from './sample.ts'

/** Of the range of B's values. Other kernels or a narrower type leave much less, and a wrong layout much more. */
const NEAR = 1 / 32

/** A fix that holds on the sample within a loose tolerance, with that tolerance. */
function looseFix(pairs: Pair[], own: Tolerance): { fix: Fix; tolerance: Tolerance } | null {
  if (!pairs.every(({ b }) => isFloat(b.dtype))) return null
  const ends = pairs.flatMap(({ b }) => extremesOf(b)).filter(Number.isFinite)
  const atol = NEAR * (Math.max(...ends) - Math.min(...ends))
  if (!(atol > own.atol)) return null
  const tolerance = { atol, rtol: 0, isChosen: true }
  const { fix, explained } = searchFix(pairs, tolerance)
  return fix && explained.size === pairs.length ? { fix, tolerance } : null
}

/** A port changes the layout and the values at once. This finds the layout, and measures the rest on every row. */
export async function nearestTo(sides: Sides, column: Verified, context: Context): Promise<Nearest | null> {
  const { rows, pairs: count, shapesDisagree } = column.tally
  if (column.fix || 2 * rows.length <= count) return null
  const pairs = await samplePairs(sides, column, sides.pairing.rows, context)
  if (pairs.length === 0) return null
  const loose = looseFix(pairs, sides.tolerance)
  const fix = loose?.fix ?? (shapesDisagree ? nearestOrder(pairs, sides.tolerance) : null)
  if (!fix || isEmptyRecipe(fix.recipe)) return null
  const work = { columns: [{ a: column.a, b: column.b, fix }], fields: [] }
  const tolerance = loose?.tolerance ?? sides.tolerance
  const [tally] = (await passOver({ ...sides, tolerance }, work, 'Verifying the recipe', context)).columns
  const isNear = loose !== null && tally.rows.length === 0
  if (!isNear && (!shapesDisagree || tally.shapesDisagree)) return null
  const { maxAbs, worst, unmatched, firstUnmatched } = tally
  const meanAbs = tally.sum / Math.max(1, tally.elements)
  return { recipe: fix.recipe, layout: layoutOf(pairs[0].a), maxAbs, meanAbs, worst, unmatched, firstUnmatched, isNear }
}
