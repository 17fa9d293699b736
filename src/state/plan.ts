import { useMemo } from 'react'
import { messageOf } from '../core/errors.ts'
import { type Plan, planRecipe } from '../core/recipe/plan.ts'
import type { Recipe } from '../core/recipe/recipe.ts'
import type { Layout } from '../core/tensor/tensor.ts'
import { shownRecipe, useRecipes } from './recipes.ts'
import { useSelection } from './selection.ts'

export type Planned = { plan: Plan; error: null } | { plan: null; error: string }

export function tryPlan(layout: Layout, recipe: Recipe): Planned {
  try {
    return { plan: planRecipe(layout, recipe), error: null }
  } catch (error) {
    return { plan: null, error: messageOf(error) }
  }
}

/** The shown recipe worked out for the loaded row, which it may not fit; null where the row holds no tensor. */
export function usePlan(): Planned | null {
  const loaded = useSelection((state) => state.loaded)
  const recipe = useRecipes((state) => shownRecipe(state, loaded?.column))
  return useMemo(() => (loaded?.layout ? tryPlan(loaded.layout, recipe) : null), [loaded, recipe])
}
