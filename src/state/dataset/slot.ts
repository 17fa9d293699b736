import { hasReading, readingFirst } from '../../core/recipe/reading.ts'
import type { ColumnRecipe, Recipe, Rule } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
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
  recipe: Recipe
  /** The column's edits with another recipe in this place. */
  filledWith(recipe: Recipe): ColumnRecipe
  /** All that it was worked out from, to tell whether it has changed. */
  sources: unknown[]
}

const NEW_RULE: Recipe = {}

/** Null where the row holds no tensor, an earlier rule does not fit it, or it is not yet known which rules pick it. */
export function slotOf(loaded: LoadedRow | null, edited: Edited, aim: TargetState, reach: Reach): Slot | null {
  if (!loaded?.layout) return null
  const { column, row } = loaded
  const rules = appliedRules(edited, column)
  const plain = appliedRecipe(edited, column)
  const index = aimedIndex(rules, aim)
  const earlier = reach.ofRow(column, rules.slice(0, index), row)
  if (!earlier) return null
  let layout: Layout
  try {
    layout = layoutAfter(loaded.layout, earlier)
  } catch {
    return null
  }
  const { rows } = aim
  const common = { column, layout, sources: [loaded.layout, rules, plain, rows, index, earlier.length] }
  if (!rows) return { ...common, recipe: plain, filledWith: (recipe) => readingFirst(plain, { rules, recipe }) }
  const withRule = (before: Rule[], rule: Rule): Rule[] => [...before, rule, ...rules.slice(index + 1)]

  // A new rule is for the picture on the screen. A recipe that says how to read the row must come first, as a rule.
  const shaped = index === rules.length && hasReading(plain) && tryPlan(layout, plain).plan
  if (shaped) {
    const before = [...rules, { rows: {}, recipe: plain }]
    const filledWith = (recipe: Recipe): ColumnRecipe =>
      Object.keys(recipe).length > 0
        ? { rules: withRule(before, { rows, recipe }), recipe: {} }
        : { rules, recipe: plain }
    return { ...common, layout: shaped.output, recipe: NEW_RULE, filledWith }
  }
  return {
    ...common,
    recipe: rules[index]?.recipe ?? NEW_RULE,
    filledWith: (recipe) => ({ rules: withRule(rules.slice(0, index), { rows, recipe }), recipe: plain }),
  }
}
