import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { hasReading, isReading, readingFirst, readingOf, withReadingAt } from '../../core/recipe/reading.ts'
import { type ColumnRecipe, picksAll, type Recipe, type Rule } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import type { RowRule } from '../../jobs/rules/apply.ts'
import { appliedRecipe, appliedRules, type Edited } from './edited.ts'
import type { Reach } from './reach.ts'
import type { LoadedRow } from './selection.ts'
import { layoutAfter, tryPlan } from './shown.ts'
import { aimedIndex, type TargetState } from './target.ts'

/** The place among a column's rules and recipe that the editor works on. */
export interface Slot {
  column: string
  /** The loaded row as it arrives there. */
  layout: Layout
  /** Whether it has been through a rule by then. */
  isRuled: boolean
  recipe: Recipe
  /** The column's edits with another recipe in this place. */
  filledWith(recipe: Recipe): ColumnRecipe
  /** All that it was worked out from, to tell whether it has changed. */
  sources: unknown[]
}

const NEW_RULE: Recipe = {}

/** Null where one of the rules does not fit. */
function tryRules(stored: Layout, rules: RowRule[]): Layout | null {
  try {
    return layoutAfter(stored, rules)
  } catch {
    return null
  }
}

/**
 * The place of the rule that holds the column's reading, or -1. It is edited together with the recipe, as if it were
 * still part of that, unless the rules between the two change the row's layout.
 */
function readingIndex(rules: Rule[], plain: Recipe, stored: Layout, own: RowRule[]): number {
  const index = rules.findLastIndex(({ rows }) => picksAll(rows))
  if (index < 0 || hasReading(plain) || !isReading(rules[index].recipe)) return -1
  const read = tryRules(
    stored,
    own.filter((rule) => rule.index! <= index),
  )
  const last = tryRules(stored, own)
  const textOf = ({ dtype, shape, dimNames, permutation }: Layout): string =>
    JSON.stringify([dtype, shape, dimNames, permutation])
  return !read || !last || textOf(read) === textOf(last) ? index : -1
}

/** Null where the row holds no tensor, an earlier rule does not fit it, or it is not yet known which rules pick it. */
export function slotOf(loaded: LoadedRow | null, edited: Edited, aim: TargetState, reach: Reach): Slot | null {
  if (!loaded?.layout) return null
  const { column, row } = loaded
  const { rows } = aim
  const rules = appliedRules(edited, column)
  const plain = appliedRecipe(edited, column)
  const index = aimedIndex(rules, aim)
  const own = reach.ofRow(column, rules.slice(0, index), row)
  if (!own) return null
  const reading = rows ? -1 : readingIndex(rules, plain, loaded.layout, own)
  const earlier = own.filter((rule) => reading < 0 || rule.index! < reading)
  const layout = tryRules(loaded.layout, earlier)
  if (!layout) return null
  const sources = [loaded.layout, rules, plain, rows, index, earlier.length]
  const common = { column, layout, isRuled: earlier.length > 0, sources }
  if (reading >= 0) {
    const filledWith = (recipe: Recipe): ColumnRecipe =>
      withReadingAt({ rules: rules.toSpliced(reading, 1), recipe }, reading)
    return { ...common, recipe: { ...plain, ...readingOf(rules[reading].recipe) }, filledWith }
  }
  if (!rows) return { ...common, recipe: plain, filledWith: (recipe) => readingFirst(plain, { rules, recipe }) }

  // A new rule is for the row as it is read, so the recipe's reading has to go before it.
  const read = index === rules.length && hasReading(plain) && tryPlan(layout, readingOf(plain)).plan
  const filledWith = (recipe: Recipe): ColumnRecipe => {
    const edit = { rules: rules.toSpliced(index, 1, { rows, recipe }), recipe: plain }
    return read && !isEmptyRecipe(recipe) ? withReadingAt(edit, index) : edit
  }
  return { ...common, layout: read ? read.output : layout, recipe: rules[index]?.recipe ?? NEW_RULE, filledWith }
}
