import { createStore } from 'zustand/vanilla'
import { messageOf, UserError } from '../../core/errors.ts'
import { keepsMeaning, type Plan, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { misfit, planRule, type RowRule } from '../../jobs/rules/apply.ts'
import type { RowRequest } from '../../worker/calls/viewer.ts'
import type { Watched } from '../store.ts'
import { type Edits, shownRecipe, shownRules } from './edits.ts'
import type { Reach } from './reach.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export interface Shown {
  column: string
  row: number
  /** Those that the row has been through. */
  rules: RowRule[]
  /** After them. */
  layout: Layout
  /** As the user gave it; the plan's own may be spelled out further. */
  recipe: Recipe
  plan: Plan
}

export interface ShownState {
  /** The last row and recipe that fitted each other; null where the loaded row holds no tensor. */
  shown: Shown | null
  /** Why a rule or the recipe does not fit the loaded row. */
  error: string | null
}

export type ShownStore = Watched<ShownState>

export function rowRequest({ column, row, rules, recipe }: Shown): Omit<RowRequest, 'dataset'> {
  return { column, row, rules, recipe }
}

export function tryPlan(layout: Layout, recipe: Recipe): { plan: Plan; error: null } | { plan: null; error: string } {
  try {
    return { plan: planRecipe(layout, recipe), error: null }
  } catch (error) {
    return { plan: null, error: messageOf(error) }
  }
}

/** A row's layout after its rules. Throws where one does not fit. */
export function layoutAfter(stored: Layout, rules: RowRule[]): Layout {
  return rules.reduce((layout, rule) => {
    try {
      const plan = planRule(layout, rule)
      return { ...plan.output, ...(layout.colours && keepsMeaning(plan) && { colours: layout.colours }) }
    } catch (error) {
      throw error instanceof UserError ? new UserError(misfit(rule, error)) : error
    }
  }, stored)
}

/** `stored` is the row as it was read. */
export function tryShowing(
  stored: Pick<Shown, 'column' | 'row' | 'layout'>,
  rules: RowRule[],
  recipe: Recipe,
): ShownState {
  try {
    const { column, row } = stored
    const layout = layoutAfter(stored.layout, rules)
    return { shown: { column, row, rules, layout, recipe, plan: planRecipe(layout, recipe) }, error: null }
  } catch (error) {
    return { shown: null, error: messageOf(error) }
  }
}

export function createShown({ signal }: Scope, selection: SelectionStore, edits: Edits, reach: Reach): ShownStore {
  const store = createStore<ShownState>(() => ({ shown: null, error: null }))
  /** The stored layout of the row on show. */
  let origin: Layout | null = null

  function follow(): void {
    const { loaded } = selection.getState()
    if (!loaded?.layout) return store.setState({ shown: null, error: null })
    const { column, row, layout } = loaded
    const recipe = shownRecipe(edits.getState(), column)
    const rules = reach.ofRow(column, shownRules(edits.getState(), column), row)
    if (!rules) return
    const { shown } = store.getState()
    if (origin === layout && shown?.recipe === recipe && JSON.stringify(shown.rules) === JSON.stringify(rules))
      return store.setState({ error: null })
    const tried = tryShowing({ column, row, layout }, rules, recipe)
    if (tried.shown) origin = layout
    store.setState({ shown: tried.shown ?? shown, error: tried.error })
  }

  selection.subscribe(follow)
  reach.subscribe(follow)
  signal.addEventListener('abort', edits.subscribe(follow))
  return store
}
