import { create } from 'zustand'
import type { Recipe } from '../core/recipe/recipe.ts'
import { onDatasetChange } from './dataset.ts'

type Recipes = ReadonlyMap<string, Recipe>

interface RecipesState {
  /** By column name. This is what export writes. */
  recipes: Recipes
  past: Recipes[]
  future: Recipes[]
  /** Shown in place of a column's recipe without being applied, such as a proposed fix. */
  preview: { column: string; recipe: Recipe } | null
}

const NO_RECIPE: Recipe = {}
const initial: RecipesState = { recipes: new Map(), past: [], future: [], preview: null }

export const useRecipes = create<RecipesState>(() => initial)

let lastGesture: unknown

/** Edits in a row with the same `gesture`, such as one drag, are undone together. */
export function setRecipe(column: string, recipe: Recipe, gesture?: unknown): void {
  const continues = gesture !== undefined && gesture === lastGesture
  lastGesture = gesture
  useRecipes.setState(({ recipes, past }) => ({
    recipes: new Map(recipes).set(column, recipe),
    past: continues ? past : [...past, recipes],
    future: [],
    preview: null,
  }))
}

export function undo(): void {
  const { recipes, past, future } = useRecipes.getState()
  lastGesture = undefined
  if (past.length > 0)
    useRecipes.setState({ recipes: past.at(-1), past: past.slice(0, -1), future: [recipes, ...future], preview: null })
}

export function redo(): void {
  const { recipes, past, future } = useRecipes.getState()
  lastGesture = undefined
  if (future.length > 0)
    useRecipes.setState({ recipes: future[0], past: [...past, recipes], future: future.slice(1), preview: null })
}

export function setPreview(preview: RecipesState['preview']): void {
  useRecipes.setState({ preview })
}

/** The recipe to draw a column with. */
export function shownRecipe({ recipes, preview }: RecipesState, column: string | null | undefined): Recipe {
  if (typeof column !== 'string') return NO_RECIPE
  return preview?.column === column ? preview.recipe : (recipes.get(column) ?? NO_RECIPE)
}

onDatasetChange(() => useRecipes.setState(initial))
