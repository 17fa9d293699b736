import { UserError } from '../errors.ts'
import { type Plan, planRecipe } from '../recipe/plan.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { defaultRoles, type Role } from '../render/roles.ts'
import { numberReader } from '../tensor/dtype.ts'
import { elementCount, type Layout, type TensorRun } from '../tensor/tensor.ts'

/** One row as the viewer would draw it: of a clip or a volume, the middle picture. */
export interface Frame {
  height: number
  width: number
  channels: number
  /** Channel `c` of a pixel is `read(start + y * down + x * across + c * deep)`. */
  read: (index: number) => number
  start: number
  down: number
  across: number
  deep: number
}

/** Null where the recipe does not fit such a row. */
export function planIfFits(layout: Layout, recipe: Recipe): Plan | null {
  try {
    return planRecipe(layout, recipe)
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

/** The frame of each row of a run, read through a recipe that only rearranges; null if they are no planes. */
export function framesOf(run: TensorRun, recipe: Recipe): ((index: number) => Frame) | null {
  const plan = planIfFits(run, recipe)
  if (!plan || plan.logical.shape.length < 2 || elementCount(plan.logical.shape) === 0) return null
  const { shape, strides, offset } = plan.logical
  const { roles } = defaultRoles(shape, plan.logicalNames)
  const size = (role: Role): number => shape[roles.indexOf(role)] ?? 1
  const stride = (role: Role): number => strides[roles.indexOf(role)] ?? 0
  const middle = roles.reduce(
    (at, role, dim) => at + (role === 'slider' ? (shape[dim] >> 1) * strides[dim] : 0),
    offset,
  )
  const first: Frame = {
    height: size('y'),
    width: size('x'),
    channels: size('colour'),
    read: numberReader(run.dtype, run.bytes),
    start: middle,
    down: stride('y'),
    across: stride('x'),
    deep: stride('colour'),
  }
  const length = elementCount(run.shape)
  return (index) => ({ ...first, start: middle + index * length })
}
