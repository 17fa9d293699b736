import { indexOfSpelling } from '../tensor/dim-names.ts'
import { itemSize } from '../tensor/dtype.ts'
import { advice, UserError } from '../errors.ts'
import { checkSize, LIMITS } from '../limits.ts'
import { identity, inverse, isIdentity, isPermutation, permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, layoutOf } from '../tensor/tensor.ts'
import { formatShape, plural } from '../text/format.ts'
import { flip, slice, take, transpose, type View } from '../tensor/view.ts'
import { withImpliedNames } from './implied-names.ts'
import type { DimRef, Recipe, Slice, Take } from './recipe.ts'
import { reinterpret, type Reinterpreted, withoutRowAxis, withReadDtype } from './reinterpret.ts'
import { type Arithmetic, planArithmetic, resultDtype } from './arithmetic.ts'

/** A recipe worked out for one layout. Every view addresses the row's own elements; no byte has moved. */
export interface Plan {
  /** The recipe and the row, with what they only imply spelled out. */
  recipe: Recipe
  input: Layout
  /** After the flags that reinterpret, before any selection or reorder. */
  stored: Reinterpreted
  /** The result in logical order: what the viewer draws and `extract` writes. */
  logical: View
  logicalNames: string[] | null
  /** Dimension `i` of `logical` is dimension `axes[i]` of `stored.view`. */
  axes: number[]
  /** The result in the order in which `convert` writes its elements. */
  physical: View
  /** Null where no value is scaled, shifted or rounded. */
  arithmetic: Arithmetic | null
  output: Layout
  /** For each dimension of `output`, those of the file that decide its size; none if the recipe does. */
  sizedBy: number[][]
}

export function planRecipe(row: Layout, typed: Recipe): Plan {
  const { layout, recipe } = withImpliedNames(layoutOf(row), withReadDtype(row, typed))
  if (recipe.keepLogical && !recipe.to)
    throw new UserError(
      `${advice('--keep-logical needs --to,', 'Keeping the logical order needs')} the order to move the bytes to`,
    )
  const stored = reinterpret(layout, recipe)
  const axes = stored.permutation ?? identity(stored.view.shape.length)
  const names = stored.dimNames && permuted(stored.dimNames, axes)
  const sizedBy = permuted(stored.sizedBy, axes)

  let view = transpose(stored.view, axes)
  for (const selection of recipe.take ?? []) {
    const dim = resolveDim(selection.dim, view.shape, names)
    view = select(view, dim, selection)
    if ('indices' in selection) sizedBy[dim] = []
  }
  for (const dim of recipe.flip ?? []) view = flip(view, resolveDim(dim, view.shape, names))

  const to = recipe.to && resolveOrder(recipe.to, view.shape, names)
  const physicalOrder = to ?? inverse(axes)
  const logicalOrder = to && !recipe.keepLogical ? to : null
  const physical = transpose(view, physicalOrder)
  const dtype = resultDtype(view.dtype, recipe)
  checkSize(
    'The result',
    elementCount(view.shape) * Math.max(itemSize(dtype), itemSize(view.dtype)),
    LIMITS.tensorBytes,
  )

  let permutation = stored.permutation
  if (to) permutation = recipe.keepLogical && !isIdentity(to) ? inverse(to) : null
  const logical = transpose(view, logicalOrder)
  const logicalNames = names && permuted(names, logicalOrder)
  return {
    recipe,
    input: layout,
    stored,
    logical,
    logicalNames,
    arithmetic: planArithmetic(recipe, logical, logicalNames),
    axes: permuted(axes, logicalOrder),
    physical,
    output: { dtype, shape: physical.shape, dimNames: names && permuted(names, physicalOrder), permutation },
    sizedBy: permuted(sizedBy, physicalOrder),
  }
}

/** Whether the result has to be worked out, and cannot be read through a view of the row. */
export function changesValues({ arithmetic, output, logical }: Plan): boolean {
  return arithmetic !== null || output.dtype !== logical.dtype
}

/** Whether the values still mean what they did, such as places in a palette. */
export function keepsMeaning(plan: Plan): boolean {
  const losesOrder = plan.input.colours === 'bgr' && !(hasBlueFirst(plan) && plan.physical.strides.at(-1) === 1)
  return !plan.recipe.asDtype && !changesValues(plan) && !losesOrder
}

/** An edit that moves the channels of a BGR picture is taken to put them right. */
export function hasBlueFirst({ input, logical, axes }: Plan): boolean {
  const channels = axes.indexOf(axes.length - 1)
  return input.colours === 'bgr' && logical.strides[channels] === 1 && !logical.picks[channels]
}

/** The same logical result, stored under another permutation; with none, in logical order. */
export function storedWith(plan: Plan, permutation: number[] | null): Plan {
  const order = permutation && inverse(permutation)
  const physical = transpose(plan.logical, order)
  const dimNames = plan.logicalNames && permuted(plan.logicalNames, order)
  const sizedBy = permuted(permuted(plan.sizedBy, plan.output.permutation), order)
  return { ...plan, physical, sizedBy, output: { ...plan.output, shape: physical.shape, dimNames, permutation } }
}

/** The index of a dimension of the logical view. */
export function resolveDim(dim: DimRef, shape: number[], names: string[] | null): number {
  const rank = shape.length
  if (typeof dim === 'number') {
    if (dim >= -rank && dim < rank) return (dim + rank) % rank
    throw new UserError(
      `There is no dimension ${dim}: a row has ${plural(rank, 'dimension')}, counted from 0 without the row axis`,
    )
  }
  if (!names) {
    throw new UserError(
      `The column's dimensions (${formatShape(shape)}) have no names, so "${dim}" is unknown; ${advice('name them with --as, such as --as HWC, or use indices', 'name them under Layout first')}`,
    )
  }
  const index = indexOfSpelling(names, dim)
  if (index >= 0) return index
  if (names.includes(dim)) throw new UserError(`Several dimensions are named "${dim}"; use an index`)
  throw new UserError(`No dimension is named "${dim}"; they are ${names.join(', ')}`)
}

export function resolveOrder(to: DimRef[], shape: number[], names: string[] | null): number[] {
  const order = withoutRowAxis(to, shape.length, names).map((dim) => resolveDim(dim, shape, names))
  if (isPermutation(order, shape.length)) return order
  throw new UserError(`The order ${to.join(', ')} must hold each dimension of ${formatShape(shape, names)} once`)
}

function select(view: View, dim: number, selection: Take): View {
  const size = view.shape[dim]
  if ('slice' in selection) return slice(view, dim, ...sliceBounds(selection.slice, size))
  const indices = ('parts' in selection ? selection.parts : selection.indices).flatMap((part) => {
    if (typeof part !== 'number') {
      const [start, step, count] = sliceBounds(part, size)
      return Array.from({ length: count }, (_, index) => start + index * step)
    }
    if (part < -size || part >= size)
      throw new UserError(`Index ${part} is outside dimension ${selection.dim}, whose size is ${size}`)
    return (part + size) % size
  })
  return take(view, dim, indices)
}

/** Python's rules: negative bounds count from the end, and bounds beyond either end are clamped. */
export function sliceBounds(
  [start, stop, typedStep]: Slice,
  size: number,
): [start: number, step: number, count: number] {
  const step = typedStep ?? 1
  if (step === 0) throw new UserError("A slice's step cannot be 0")
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1]
  const clamp = (bound: number): number => Math.min(high, Math.max(low, bound < 0 ? bound + size : bound))
  const first = start === null ? (step > 0 ? low : high) : clamp(start)
  const end = stop === null ? (step > 0 ? high : low) : clamp(stop)
  return [first, step, Math.max(0, Math.ceil((end - first) / step))]
}
