import { useMemo, useRef, useState } from 'react'
import { messageOf } from '../../core/errors.ts'
import { type Form, formOf, recipeOf, sizesOf } from '../../core/recipe/form.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { useInfo } from '../../state/dataset.ts'
import { tryPlan } from '../../state/plan.ts'
import { setRecipe, shownRecipe, useRecipes } from '../../state/recipes.ts'

export type Edit = (form: Form) => Form

export interface Editor {
  /** What the controls show, which may be impossible. */
  form: Form
  /** The form's sizes, with -1 worked out where it can be. */
  sizes: number[]
  /** The last layout that was possible; null if the recipe does not fit this row at all. */
  plan: Plan | null
  error: string | null
  /**
   * Every edit of one gesture, such as a drag, starts from the form as it was before the first, and they are undone
   * together. What an edit throws is shown, unless it is `quiet`, as half-typed text is.
   */
  apply: (edit: Edit, gesture?: object, quiet?: boolean) => void
  /** Null unless an impossible edit is being shown. */
  discard: (() => void) | null
}

interface Draft {
  form: Form
  error: string
  /** It lapses when the row or the recipe changes from elsewhere. */
  layout: Layout
  recipe: Recipe
}

export function useEditor(column: string, layout: Layout): Editor {
  const recipe = useRecipes((state) => shownRecipe(state, column))
  const planned = useMemo(() => tryPlan(layout, recipe), [layout, recipe])
  const varies = useInfo().columns.find(({ name }) => name === column)?.shape === null
  const saved = useMemo(() => formOrFile(layout, recipe, varies), [layout, recipe, varies])
  const [lastDraft, setDraft] = useState<Draft | null>(null)
  const start = useRef<{ gesture: object; form: Form } | null>(null)

  const draft = lastDraft?.layout === layout && lastDraft.recipe === recipe ? lastDraft : null
  if (lastDraft && !draft) setDraft(null)
  const form = draft?.form ?? saved

  function apply(edit: Edit, gesture = {}, quiet = false): void {
    if (start.current?.gesture !== gesture || start.current.form.layout !== layout) start.current = { gesture, form }
    try {
      const edited = edit(start.current.form)
      const next = recipeOf(edited)
      const { error } = tryPlan(layout, next)
      setDraft(error === null ? null : { form: edited, error, layout, recipe })
      if (error === null && JSON.stringify(next) !== JSON.stringify(recipe)) setRecipe(column, next, gesture)
    } catch (error) {
      if (!quiet) setDraft({ form, error: messageOf(error), layout, recipe })
    }
  }

  return {
    form,
    sizes: !draft && planned.plan ? planned.plan.stored.view.shape : sizesOf(form),
    plan: planned.plan,
    error: draft?.error ?? planned.error,
    apply,
    discard: draft && (() => setDraft(null)),
  }
}

/** A recipe made for other rows may name dimensions that this one lacks. Editing then starts from the file's layout. */
function formOrFile(layout: Layout, recipe: Recipe, varies: boolean): Form {
  try {
    return formOf(layout, recipe, varies)
  } catch {
    return formOf(layout, {}, varies)
  }
}
