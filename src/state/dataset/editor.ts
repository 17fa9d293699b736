import { createStore } from 'zustand/vanilla'
import { messageOf } from '../../core/errors.ts'
import { droppedEdits } from '../../core/recipe/dropped.ts'
import { type Form, formOf, recipeOf, sizesOf } from '../../core/recipe/form.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { MeanAndDeviation } from '../../core/recipe/scalings.ts'
import { type Layout, sameItems } from '../../core/tensor/tensor.ts'
import type { Watched } from '../store.ts'
import type { Edits } from './edits.ts'
import type { Reach } from './reach.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'
import { tryPlan } from './shown.ts'
import { type Slot, slotOf } from './slot.ts'
import type { Target } from './target.ts'

export type Edit = (form: Form) => Form

/** The numbers that the buttons for normalising use. Measured ones are kept, since only they undo what they did. */
export interface ChosenNormalisation extends MeanAndDeviation {
  kind: 'imagenet' | 'clip' | 'own' | 'found' | 'typed'
}

/** What the layout's controls show. */
export interface Draft {
  /** It may be impossible. */
  form: Form
  /** The form's sizes, with -1 worked out where it can be. */
  sizes: number[]
  /** Of the form if it is possible, and else of the recipe; null if that does not fit this row either. */
  plan: Plan | null
  error: string | null
  /** Whether the error is about an edit that has not been applied. */
  canDiscard: boolean
}

export interface EditorActions {
  /** Shows an edit that is still being typed or dragged. Each starts from the form as it was before the first. */
  preview: (edit: Edit) => void
  /** Ends the previews with one undo step. An edit that is refused changes no recipe. */
  apply: (edit: Edit) => void
  /** Ends the previews, and drops an edit that was refused. */
  discard: () => void
}

/** `draft` is null where the loaded row holds no tensor. `isRuled`: its form starts from the row after a rule. */
export type EditorStore = Watched<{ draft: Draft | null; isRuled: boolean }> & EditorActions

export function createEditor(
  { info, signal, showMessage }: Scope,
  selection: SelectionStore,
  edits: Edits,
  reach: Reach,
  target: Target,
): EditorStore {
  const store = createStore(() => ({ draft: null as Draft | null, isRuled: false }))
  /** The applied recipe, or the rule that is aimed at, on the loaded row. */
  let base: (Slot & { draft: Draft }) | null = null
  /** What the next edit starts from. Sizes that do not fit yet are held, so that two can be changed in turn. */
  let start: Form | undefined

  function draftOf(form: Form, recipe: Recipe, fallback: Plan | null): Draft {
    const { plan, error } = tryPlan(form.layout, recipe)
    const sizes = plan?.stored.view.shape ?? sizesOf(form)
    return { form, sizes, plan: plan ?? fallback, error, canDiscard: false }
  }

  function attempt(edit: Edit): Draft & { recipe: Recipe } {
    const form = edit(start!)
    const recipe = recipeOf(form)
    const draft = draftOf(form, recipe, base!.draft.plan)
    return { ...draft, canDiscard: draft.error !== null, recipe }
  }

  function reset(): void {
    start = base?.draft.form
    store.setState({ draft: base?.draft ?? null, isRuled: base?.isRuled ?? false })
  }

  function endPreview(): void {
    if (edits.getState().preview?.of === 'field') edits.setPreview(null)
  }

  function follow(): void {
    const slot = slotOf(selection.getState().loaded, edits.getState(), target.getState(), reach)
    if (slot && base ? sameItems(slot.sources, base.sources) : !slot && !base) return
    base = null
    if (slot) {
      const { column, layout, recipe } = slot
      const varies = info.columns.find(({ name }) => name === column)?.shape === null
      base = { ...slot, draft: draftOf(formOrFile(layout, recipe, varies), recipe, null) }
    }
    reset()
    endPreview()
  }

  function refuse(form: Form, error: string): void {
    endPreview()
    start = form
    store.setState({ draft: { ...draftOf(form, recipeOf(form), base!.draft.plan), error, canDiscard: true } })
  }

  function accept({ form, recipe }: Draft & { recipe: Recipe }): void {
    const { column } = base!
    const dropped = droppedEdits(base!.recipe, recipe)
    edits.setColumn(column, base!.filledWith(recipe))
    // The form knows more than its recipe: which sizes a scrub has only borrowed from.
    const dims = base!.draft.form.dims.map((dim, at) => ({ ...dim, wanted: form.dims[at]?.wanted }))
    base!.draft = { ...base!.draft, form: { ...base!.draft.form, dims } }
    reset()
    if (dropped) showMessage({ title: `Earlier edits of ${column} were dropped`, text: dropped, isNote: true })
  }

  for (const watched of [selection, target, reach]) watched.subscribe(follow)
  signal.addEventListener('abort', edits.subscribe(follow))

  return {
    ...store,
    preview(edit) {
      if (!base) return
      try {
        const { recipe, ...draft } = attempt(edit)
        edits.setPreview(draft.error === null ? { column: base.column, ...base.filledWith(recipe), of: 'field' } : null)
        store.setState({ draft })
      } catch {
        // Half-typed text is no error yet.
      }
    },
    apply(edit) {
      if (!base) return
      try {
        const tried = attempt(edit)
        if (tried.error === null) accept(tried)
        else refuse(geometryOf(tried.form) === geometryOf(start!) ? start! : tried.form, tried.error)
      } catch (error) {
        refuse(start!, messageOf(error))
      }
    },
    discard() {
      reset()
      endPreview()
    },
  }
}

const geometryOf = (form: Form): string => JSON.stringify([sizesOf(form), form.strides, form.offset])

/** A recipe made for other rows may name dimensions that this one lacks. Editing then starts from the file's layout. */
function formOrFile(layout: Layout, recipe: Recipe, varies: boolean): Form {
  try {
    return formOf(layout, recipe, varies)
  } catch {
    return formOf(layout, {}, varies)
  }
}
