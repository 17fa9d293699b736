import { createStore } from 'zustand/vanilla'
import { messageOf } from '../../core/errors.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import type { Watched } from '../store.ts'
import { type Edits, shownRecipe } from './edits.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export interface Shown {
  column: string
  row: number
  layout: Layout
  /** As the user gave it; the plan's own may be spelled out further. */
  recipe: Recipe
  plan: Plan
}

export interface ShownState {
  /** The last row and recipe that fitted each other; null where the loaded row holds no tensor. */
  shown: Shown | null
  /** Why the recipe does not fit the loaded row. */
  error: string | null
}

export type ShownStore = Watched<ShownState>

export function tryPlan(layout: Layout, recipe: Recipe): { plan: Plan; error: null } | { plan: null; error: string } {
  try {
    return { plan: planRecipe(layout, recipe), error: null }
  } catch (error) {
    return { plan: null, error: messageOf(error) }
  }
}

export function createShown({ signal }: Scope, selection: SelectionStore, edits: Edits): ShownStore {
  const store = createStore<ShownState>(() => ({ shown: null, error: null }))

  function follow(): void {
    const { loaded } = selection.getState()
    if (!loaded?.layout) return store.setState({ shown: null, error: null })
    const { column, row, layout } = loaded
    const recipe = shownRecipe(edits.getState(), column)
    const { shown } = store.getState()
    if (shown?.layout === layout && shown.recipe === recipe) return store.setState({ error: null })
    const { plan, error } = tryPlan(layout, recipe)
    store.setState({ shown: plan ? { column, row, layout, recipe, plan } : shown, error })
  }

  selection.subscribe(follow)
  signal.addEventListener('abort', edits.subscribe(follow))
  return store
}
