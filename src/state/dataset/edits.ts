import { createStore } from 'zustand/vanilla'
import type { ColumnRecipe, Recipe, Rule } from '../../core/recipe/recipe.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { Watched } from '../store.ts'
import {
  appliedRecipe,
  appliedRules,
  columnEditsOf,
  differences,
  type Edited,
  fromColumnEdits,
  tidied,
  UNEDITED,
} from './edited.ts'

/** One thing that the user did. */
interface Step {
  undo(): void
  redo(): void
}

export interface EditsState extends Edited {
  past: Step[]
  future: Step[]
  /**
   * Shown in place of a column's recipe, and of its rules if it has any, without being applied: a proposed fix, or what
   * is being typed or dragged.
   */
  preview: (ColumnRecipe & { column: string; of: 'fix' | 'field' }) | null
}

export interface Edits extends Watched<EditsState> {
  /** Replaces these parts as one step, or as none if nothing changes. So do the two that follow. */
  change: (parts: Partial<Edited>) => void
  /** One column's rules and recipe. */
  setColumn: (column: string, edit: ColumnRecipe) => void
  /** Every column's rules and recipe. */
  setColumns: (edits: ColumnEdit[]) => void
  /** Makes something that was just done a step that can be undone. */
  record: (step: Step) => void
  /** Makes one step of all that `work` does. */
  asOneStep: (work: () => void) => void
  undo: () => void
  redo: () => void
  setPreview: (preview: EditsState['preview']) => void
}

export function createEdits(): Edits {
  const store = createStore<EditsState>(() => ({ ...UNEDITED, past: [], future: [], preview: null }))
  const record = (step: Step): void => store.setState(({ past }) => ({ past: [...past, step], future: [] }))
  const show = (parts: Partial<Edited>): void => store.setState({ ...parts, preview: null })

  function change(parts: Partial<Edited>): void {
    const { recipes, rules, leftOut } = store.getState()
    const before = { recipes, rules, leftOut }
    const after = differences(before, tidied({ ...before, ...parts }))
    show(after)
    if (Object.keys(after).length > 0) record({ undo: () => show(before), redo: () => show(after) })
  }

  return {
    ...store,
    change,
    setColumn: (column, edit) => change(fromColumnEdits([...columnEditsOf(store.getState()), { ...edit, column }])),
    setColumns: (edits) => change(fromColumnEdits(edits)),
    record,
    asOneStep(work) {
      const { past } = store.getState()
      work()
      const steps = store.getState().past.slice(past.length)
      const undo = (): void => steps.toReversed().forEach((step) => step.undo())
      const redo = (): void => steps.forEach((step) => step.redo())
      if (steps.length > 1) store.setState({ past: [...past, { undo, redo }] })
    },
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

/** The recipe to draw a column with. */
export function shownRecipe(state: EditsState, column: string | null | undefined): Recipe {
  return state.preview && state.preview.column === column ? state.preview.recipe : appliedRecipe(state, column)
}

/** The rules that its rows go through before that. */
export function shownRules(state: EditsState, column: string | null | undefined): Rule[] {
  return (state.preview?.column === column && state.preview?.rules) || appliedRules(state, column)
}
