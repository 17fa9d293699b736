import { isEmptyRecipe } from './flags.ts'
import type { ColumnRecipe, DimRef, Recipe, Rule } from './recipe.ts'

/** The part of a recipe that gives the bytes their meaning. */
export function readingOf({ skipBytes, asDtype, as, strides, offset, permutation }: Recipe): Recipe {
  return { skipBytes, asDtype, as, strides, offset, permutation }
}

export function withoutReading(recipe: Recipe): Recipe {
  return { ...recipe, ...readingOf({}) }
}

export function hasReading(recipe: Recipe): boolean {
  return !isEmptyRecipe(readingOf(recipe))
}

/** Whether that part is all there is to it. */
export function isReading(recipe: Recipe): boolean {
  return isEmptyRecipe(withoutReading(recipe))
}

/** Those that it crops, flips or reorders. */
export function rearrangedDims({ take = [], flip = [], to = [] }: Recipe): DimRef[] {
  return [...take.map(({ dim }) => dim), ...flip, ...to]
}

export function rearranges(recipe: Recipe): boolean {
  return rearrangedDims(recipe).length > 0
}

/** Whether a rule rearranges some rows in whatever way they have been read so far. Before a repair, that scrambles them. */
export function trustsReading({ rows, recipe }: Rule): boolean {
  return Object.keys(rows).length > 0 && rearranges(recipe) && !hasReading(recipe)
}

/** Puts a new reading of all rows ahead of the rules that trusted the old one, where it keeps the names that they go by. */
export function readingFirst<Edit extends ColumnRecipe>(before: Recipe, edit: Edit): Edit {
  const { rules = [], recipe } = edit
  const follows = (rule: Rule): boolean =>
    trustsReading(rule) && rearrangedDims(rule.recipe).every((dim) => recipe.as?.names?.includes(dim as string))
  const kept = rules.findLastIndex((rule) => !follows(rule)) + 1
  if (kept === rules.length || JSON.stringify(readingOf(before)) === JSON.stringify(readingOf(recipe))) return edit
  return {
    ...edit,
    rules: rules.toSpliced(kept, 0, { rows: {}, recipe: readingOf(recipe) }),
    recipe: withoutReading(recipe),
  }
}
