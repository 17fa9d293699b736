import { create } from 'zustand'
import type { Plan } from '../core/recipe/plan.ts'
import type { Layout } from '../core/tensor/tensor.ts'
import { tryPlan } from './plan.ts'
import { shownRecipe, useRecipes } from './recipes.ts'
import { useSelection } from './selection.ts'

export interface Shown {
  column: string
  row: number
  layout: Layout
  plan: Plan
}

interface ShownState {
  /** The last row and recipe that fitted each other; null where the loaded row holds no tensor. */
  shown: Shown | null
  /** Why the recipe does not fit the loaded row. */
  error: string | null
}

export const useShown = create<ShownState>(() => ({ shown: null, error: null }))

function follow(): void {
  const { loaded } = useSelection.getState()
  if (!loaded?.layout) return useShown.setState({ shown: null, error: null })
  const { column, row, layout } = loaded
  const recipe = shownRecipe(useRecipes.getState(), column)
  const { shown } = useShown.getState()
  if (shown?.layout === layout && shown.plan.recipe === recipe) return useShown.setState({ error: null })
  const { plan, error } = tryPlan(layout, recipe)
  useShown.setState({ shown: plan ? { column, row, layout, plan } : shown, error })
}

useSelection.subscribe(follow)
useRecipes.subscribe(follow)
follow()
