import { editDim } from '../recipe/edit.ts'
import { type Form, formOf, recipeOf } from '../recipe/form.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { ColumnRecipe } from '../recipe/recipe.ts'
import { denormalising } from '../recipe/scalings.ts'
import { scaleFurther } from '../recipe/value-edits.ts'
import { identity } from '../tensor/permutation.ts'
import type { Layout } from '../tensor/tensor.ts'
import type { Look } from './look.ts'
import { undoneNormalisation, whiteOf } from './range.ts'
import { sceneOf } from './scene.ts'

/** A display setting as an edit, with the look that then draws the same picture. */
export interface Baked {
  edit: ColumnRecipe
  look: Partial<Look>
}

/** Swaps red and blue in the data, where the look only draws them swapped. `layout` is a row's after the rules. */
export function bakeChannelOrder(layout: Layout, varies: boolean, edit: ColumnRecipe, look: Look): Baked {
  const plan = planRecipe(layout, edit.recipe)
  const { colour, shape, mode } = sceneOf(plan, look, 'picture')
  const order = [2, 1, 0, ...identity(shape[colour]).slice(3)]
  const swapped = (list: number[]): number[] => (list.length > 1 ? order.map((at) => list[at % list.length]) : list)
  const form = formOf(layout, edit.recipe, varies)
  const dim = plan.axes[colour]
  const { flip, takes } = form.dims[dim]
  const indices = flip ? order.map((at) => order.length - 1 - at) : order
  const edited: Form = {
    ...editDim(form, dim, order.length === 3 ? { flip: !flip } : { flip: false, takes: [...takes, { indices }] }),
    ...(plan.arithmetic?.channel === colour && {
      scale: form.scale && swapped(form.scale),
      shift: form.shift && swapped(form.shift),
    }),
  }
  return {
    edit: { ...edit, recipe: recipeOf(edited) },
    look: { mode: mode === 'bgra' ? 'rgba' : 'rgb', mean: swapped(look.mean), deviation: swapped(look.deviation) },
  }
}

/** Undoes a normalisation in the data, where the look only draws it undone. */
export function bakeNormalisation(layout: Layout, varies: boolean, edit: ColumnRecipe, look: Look): Baked {
  const { rules = [], recipe } = edit
  const plan = planRecipe(layout, recipe)
  const scene = sceneOf(plan, look, 'picture')
  const normalisation = undoneNormalisation(look, scene)!
  const scaling = denormalising(normalisation)
  // Rounding comes last in a recipe, so a step that follows it needs a recipe of its own.
  const isRounded = recipe.round || (recipe.cast && !recipe.cast.includes('float'))
  const next: ColumnRecipe = isRounded
    ? { rules: [...rules, { rows: {}, recipe }], recipe: scaling }
    : { rules, recipe: recipeOf(scaleFurther(formOf(layout, recipe, varies), scaling)) }
  // Throws where the numbers fit no dimension.
  planRecipe(isRounded ? plan.output : layout, next.recipe)
  const { mean, deviation } = normalisation
  const noData = look.noData === null ? null : look.noData * deviation[0] + mean[0]
  // Rounding puts black and white a hair beyond the range, which is no clipping.
  return { edit: next, look: { range: 'fixed', fixed: [0, whiteOf(normalisation)], markClipped: false, noData } }
}
