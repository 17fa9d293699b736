// From the doctor's fixes to the edits that a user would have made by hand.
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { isReading, keepsNames, readingOf, rearranges, withoutReading } from '../../core/recipe/reading.ts'
import { picksAll, type Recipe, type Rule } from '../../core/recipe/recipe.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import { followedBy } from '../../jobs/scan/repairs.ts'

/** Whether a new reading of the recipe's result is one of the stored bytes too, and so can take the old one's place. */
function canReread(recipe: Recipe, fix: Recipe): boolean {
  const { skipBytes, asDtype, as, strides, offset, scale = [], shift = [] } = recipe
  if (!isReading(fix) || rearranges(recipe) || strides || offset || scale.length > 1 || shift.length > 1) return false
  if (as && fix.as && !fix.as.sizes) return false
  return !(fix.skipBytes || fix.asDtype) || (!skipBytes && !asDtype && isReading(recipe))
}

function withRule(edit: ColumnEdit, rule: Rule): ColumnEdit {
  if (!picksAll(rule.rows) || !canReread(edit.recipe, rule.recipe)) return followedBy(edit, rule)
  return { ...edit, recipe: { ...edit.recipe, ...(rule.recipe.as && { permutation: undefined }), ...rule.recipe } }
}

/** Crops, flips and orders stay where they go by names that the fix keeps. An index would now mean another dimension. */
function fitting(rest: Recipe, rules: Rule[]): Recipe {
  return rules.every(({ recipe }) => !recipe.as || keepsNames(recipe, rest))
    ? rest
    : { ...rest, take: undefined, flip: undefined, to: undefined, keepLogical: undefined }
}

/** A column's edit with rules that were found for its rows as the summary saw them. */
export function mended(edits: ColumnEdit[], summary: Summary, column: string, rules: Rule[]): ColumnEdit {
  const editIn = (all: ColumnEdit[]): ColumnEdit => all.find((edit) => edit.column === column) ?? { column, recipe: {} }
  const own = editIn(edits)
  const judged = editIn(summary.edits)
  const fixed = rules.reduce(withRule, judged)
  if (rearranges(judged.recipe) || !rearranges(own.recipe)) return fixed
  // The column was misread, so the rest of its recipe was held back.
  const rest = fitting(withoutReading(own.recipe), rules)
  if (isReading(fixed.recipe)) return { ...fixed, recipe: { ...rest, ...readingOf(fixed.recipe) } }
  return isEmptyRecipe(rest) ? fixed : withRule(fixed, { rows: {}, recipe: rest })
}
