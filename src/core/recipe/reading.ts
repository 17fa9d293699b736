import { isEmptyRecipe } from './flags.ts'
import type { Recipe } from './recipe.ts'

/** The part of a recipe that gives the bytes their meaning. */
export function readingOf({ skipBytes, asDtype, as, strides, offset, permutation }: Recipe): Recipe {
  return { skipBytes, asDtype, as, strides, offset, permutation }
}

export function withoutReading(recipe: Recipe): Recipe {
  return { ...recipe, ...readingOf({}) }
}

/** Whether that part is all there is to it. */
export function isReading(recipe: Recipe): boolean {
  return isEmptyRecipe(withoutReading(recipe))
}

/** Whether it crops, flips or reorders. */
export function rearranges({ take = [], flip = [], to = [] }: Recipe): boolean {
  return take.length + flip.length + to.length > 0
}
