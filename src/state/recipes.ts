import { create } from 'zustand'
import { isEmptyRecipe, recipeFromEntries, recipeToEntries } from '../core/recipe/flags.ts'
import type { Recipe } from '../core/recipe/recipe.ts'
import { addressPart } from './address.ts'
import { onDatasetChange, useDataset } from './dataset.ts'
import { useSelection } from './selection.ts'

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

// A recipe's flags are the command line's. Those of a column other than the selected one end in "@" and its name.
addressPart({
  subscribe: useRecipes.subscribe,
  write(params) {
    for (const [column, recipe] of useRecipes.getState().recipes) {
      const suffix = column === useSelection.getState().column ? '' : `@${column}`
      for (const [flag, text] of recipeToEntries(recipe)) params.append(flag + suffix, text)
    }
  },
  read(params) {
    const { info, firstColumn } = useDataset.getState()
    const entries = [...params].map(([key, text]) => {
      const [, flag, column = params.get('column') ?? firstColumn] = /^([^@]*)(?:@(.*))?$/s.exec(key)!
      return { column, entry: [flag, text] as [string, string] }
    })
    const byColumn = Map.groupBy(entries, ({ column }) => column)
    for (const { name } of info!.columns) {
      const recipe = recipeFromEntries(byColumn.get(name)?.map(({ entry }) => entry) ?? [])
      if (!isEmptyRecipe(recipe)) setRecipe(name, recipe, params)
    }
  },
})

onDatasetChange(() => useRecipes.setState(initial))
