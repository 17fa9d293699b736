import { isEmptyRecipe } from './flags.ts'
import { type ColumnRecipe, type DimRef, picksAll, type Recipe, type Rule } from './recipe.ts'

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
function rearrangedDims({ take = [], flip = [], to = [] }: Recipe): DimRef[] {
  return [...take.map(({ dim }) => dim), ...flip, ...to]
}

export function rearranges(recipe: Recipe): boolean {
  return rearrangedDims(recipe).length > 0
}

/** Whether the reading's shape names every dimension that the recipe rearranges. */
export function keepsNames({ as }: Recipe, recipe: Recipe): boolean {
  return rearrangedDims(recipe).every((dim) => as?.names?.includes(dim as string))
}

/** Whether a rule goes by the dimensions of its rows as they have been read so far. Before a repair, that scrambles them. */
export function trustsReading({ rows, recipe }: Rule): boolean {
  const isPerChannel = [recipe.scale, recipe.shift].some((numbers) => numbers && numbers.length > 1)
  return !picksAll(rows) && !hasReading(recipe) && (rearranges(recipe) || isPerChannel)
}

/** The same edit with its recipe's reading as a rule for all rows, ahead of the rules from `index` on. */
export function withReadingAt<Edit extends ColumnRecipe>(edit: Edit, index: number): Edit & { rules: Rule[] } {
  const { rules = [], recipe } = edit
  return {
    ...edit,
    rules: rules.toSpliced(index, 0, { rows: {}, recipe: readingOf(recipe) }),
    recipe: withoutReading(recipe),
  }
}

/** Puts a new reading ahead of the rules that trusted the old one, where it keeps the names that they go by. */
export function readingFirst<Edit extends ColumnRecipe>(before: Recipe, edit: Edit): Edit {
  const { rules = [], recipe } = edit
  const canFollow = ({ rows, recipe: own }: Rule): boolean =>
    !picksAll(rows) && !hasReading(own) && keepsNames(recipe, own)
  const first = rules.findLastIndex((rule) => !canFollow(rule)) + 1
  const isNew = hasReading(recipe) && JSON.stringify(readingOf(before)) !== JSON.stringify(readingOf(recipe))
  return isNew && rules.slice(first).some(trustsReading) ? withReadingAt(edit, first) : edit
}
