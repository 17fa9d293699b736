import { UserError } from '../errors.ts'
import { resultDtype } from '../recipe/arithmetic.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { sameItems } from '../tensor/tensor.ts'
import { applyFix, type Fix } from './fix.ts'
import type { Pair } from './probes.ts'
import { type Lanes, lanesOf, scalingsFor } from './scalings.ts'
import { type Found, spell } from './spell.ts'
import { isFloat, type Tolerance } from './tolerance.ts'

function withCast({ a, b }: Found, recipe: Recipe): Recipe {
  return resultDtype(a.dtype, recipe) === b.dtype ? recipe : { ...recipe, cast: b.dtype }
}

/** The fixes that move elements as was found, and at most round and cast them. */
export function* plainFixes(found: Found): Generator<Fix> {
  for (const moves of spell(found)) {
    yield { recipe: withCast(found, moves), allowance: 0 }
    if (isFloat(found.a.dtype)) yield { recipe: withCast(found, { ...moves, round: true }), allowance: 0 }
  }
}

function runsAlong({ a }: Found, recipe: Recipe, dim: number): boolean {
  try {
    return (planRecipe(a, recipe).arithmetic?.channel ?? dim) === dim
  } catch (error) {
    if (error instanceof UserError) return false
    throw error
  }
}

/** Those that also scale and shift, as the `trusted` rows among all the `pairs` suggest. */
export function* scaledFixes(found: Found, trusted: Pair[], pairs: Pair[], tolerance: Tolerance): Generator<Fix> {
  const channel = found.placement.channels?.dim ?? null
  for (const [variant, moves] of spell(found).entries()) {
    for (const dim of new Set([null, channel])) {
      const lanesAfter = ({ a, b }: Pair): Lanes[] => {
        const [{ run }] = applyFix(a, { recipe: moves, allowance: 0 })
        const isAlike = dim === null || b.shape[dim] === found.b.shape[dim]
        return run.kind === 'tensors' && sameItems(run.shape, b.shape) && isAlike ? [lanesOf(run, b, dim)] : []
      }
      const own = trusted.flatMap(lanesAfter)
      if (own.length === 0) continue
      const others = (): Lanes[] => pairs.filter((pair) => !trusted.includes(pair)).flatMap(lanesAfter)
      for (const { recipe: scaling, allowance } of scalingsFor(own, others, found.b.dtype, tolerance)) {
        const isClear = dim === null || runsAlong(found, { ...moves, ...scaling }, dim)
        const named = isClear ? moves : spell(found, dim)[variant]
        yield { recipe: withCast(found, { ...named, ...scaling }), allowance }
      }
    }
  }
}
