import { extremesOf } from '../../core/diff/pictures.ts'
import type { ColumnDiff } from '../../core/diff/result.ts'
import { searchFix } from '../../core/diff/search.ts'
import { isFloat } from '../../core/diff/tolerance.ts'
import { layoutOf } from '../../core/tensor/tensor.ts'
import type { Context } from '../../formats/context.ts'
import type { Verified } from './explain.ts'
import { passOver, type Sides } from './pass.ts'
import { samplePairs } from './sample.ts'

/** Of the range of B's values. Other kernels or a narrower type leave much less, and a wrong layout much more. */
const NEAR = 1 / 32

/** A port changes the layout and the last digits at once. This finds the layout, and measures the rest on every row. */
export async function nearestFix(sides: Sides, column: Verified, context: Context): Promise<ColumnDiff['nearest']> {
  const { rows, pairs: count } = column.tally
  if (column.fix || 2 * rows.length <= count) return null
  const pairs = await samplePairs(sides, column, sides.pairing.rows, context)
  if (pairs.length === 0 || !pairs.every(({ b }) => isFloat(b.dtype))) return null
  const ends = pairs.flatMap(({ b }) => extremesOf(b)).filter(Number.isFinite)
  const atol = NEAR * (Math.max(...ends) - Math.min(...ends))
  if (!(atol > sides.tolerance.atol)) return null
  const tolerance = { atol, rtol: 0, isChosen: true }
  const { fix, explained } = searchFix(pairs, tolerance)
  if (!fix || explained.size < pairs.length) return null
  const work = { columns: [{ a: column.a, b: column.b, fix }], fields: [] }
  const [tally] = (await passOver({ ...sides, tolerance }, work, 'Verifying the recipe', context)).columns
  return tally.rows.length > 0 ? null : { recipe: fix.recipe, layout: layoutOf(pairs[0].a), maxAbs: tally.maxAbs }
}
