import { createStore } from 'zustand/vanilla'
import { isEmptyRecipe, recipeToEntries } from '../../core/recipe/flags.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Watched } from '../store.ts'

/** By column name. None is empty. */
export type Recipes = ReadonlyMap<string, Recipe>

/** One thing that the user did. */
interface Step {
  undo(): void
  redo(): void
}

export interface EditsState {
  /** This is what export writes. */
  recipes: Recipes
  past: Step[]
  future: Step[]
  /** Shown in place of a column's recipe without being applied: a proposed fix, or what is being typed or dragged. */
  preview: { column: string; recipe: Recipe; of: 'fix' | 'field' } | null
}

export interface Edits extends Watched<EditsState> {
  setRecipe: (column: string, recipe: Recipe) => void
  /** Replaces them all as one step, or as none if nothing changes. */
  setRecipes: (recipes: Recipes) => void
  /** Makes something that was just done a step that can be undone. */
  record: (step: Step) => void
  undo: () => void
  redo: () => void
  setPreview: (preview: EditsState['preview']) => void
}

const NO_RECIPE: Recipe = {}

const textOf = (recipes: Recipes): string =>
  Array.from(recipes, ([column, recipe]) => JSON.stringify([column, recipeToEntries(recipe)]))
    .sort()
    .join()

export function createEdits(): Edits {
  const store = createStore<EditsState>(() => ({ recipes: new Map(), past: [], future: [], preview: null }))
  const record = (step: Step): void => store.setState(({ past }) => ({ past: [...past, step], future: [] }))
  const show = (recipes: Recipes): void => store.setState({ recipes, preview: null })

  function setRecipes(wanted: Recipes): void {
    const before = store.getState().recipes
    const after = new Map([...wanted].filter(([, recipe]) => !isEmptyRecipe(recipe)))
    if (textOf(after) === textOf(before)) return show(before)
    show(after)
    record({ undo: () => show(before), redo: () => show(after) })
  }

  return {
    ...store,
    setRecipe: (column, recipe) => setRecipes(new Map(store.getState().recipes).set(column, recipe)),
    setRecipes,
    record,
    undo() {
      const { past, future } = store.getState()
      store.setState({ past: past.slice(0, -1), future: [...past.slice(-1), ...future] })
      past.at(-1)?.undo()
    },
    redo() {
      const { past, future } = store.getState()
      store.setState({ past: [...past, ...future.slice(0, 1)], future: future.slice(1) })
      future.at(0)?.redo()
    },
    setPreview: (preview) => store.setState({ preview }),
  }
}

export function appliedRecipe({ recipes }: EditsState, column: string | null | undefined): Recipe {
  return (typeof column === 'string' && recipes.get(column)) || NO_RECIPE
}

/** The recipe to draw a column with. */
export function shownRecipe(state: EditsState, column: string | null | undefined): Recipe {
  return state.preview && state.preview.column === column ? state.preview.recipe : appliedRecipe(state, column)
}
