import { dimKind } from '../tensor/dim-names.ts'
import { identity, inverse, isIdentity, permuted } from '../tensor/permutation.ts'
import { resolveDim, type Plan } from '../recipe/plan.ts'
import type { Selection, Slice } from '../recipe/recipe.ts'
import { elementCount } from '../tensor/tensor.ts'
import { extent, makeView } from '../tensor/view.ts'

/** A number, or Python that works it out for each row. */
export type Size = number | string

export type SelectStep = { dim: number } & Selection

/** How the flat elements get their shape. The Python in these may use the variable `flat`. */
export type Shaping =
  | { kind: 'reshape'; sizes: Size[]; range: [start: number, stop: Size] | null }
  | { kind: 'strided'; sizes: Size[]; strides: number[]; offset: number }

/** A plan as steps that any array library can take from `x`, the row in its declared logical order. */
export interface Steps {
  /** Null where the elements keep their dimensions. */
  reread: {
    /** The transposition that brings `x` into physical order. */
    toPhysical: number[] | null
    /** Variables for `x.shape`, where `shaping` uses them. */
    sizeNames: string[] | null
    shaping: Shaping | null
  } | null
  /** Short names for the dimensions of `x`, and for those that `transpose` starts from. */
  inputAxes: string[]
  axes: string[]
  transpose: number[] | null
  selections: SelectStep[]
  /** The dimension that a scale or shift runs along, after `transpose`. */
  channel: number | null
  /** After the elements have moved, the transposition back to logical order. */
  restore: number[] | null
}

export function stepsOf(plan: Plan): Steps {
  const { recipe, stored, arithmetic, input: layout } = plan
  const declared = layout.permutation ?? identity(layout.shape.length)
  const fileAxes = axisNames(layout.dimNames, layout.shape.length)
  const inputAxes = permuted(fileAxes, declared)
  const shaping = shapingOf(plan, fileAxes)
  const rereads = shaping !== null || recipe.asDtype !== undefined
  const usesShape = shaping !== null && !recipe.as?.sizes && !recipe.asDtype && inputAxes.length > 0

  const rank = stored.view.shape.length
  const held = rereads ? identity(rank) : declared
  const restore = recipe.to ? plan.output.permutation : null
  const wanted = permuted(plan.axes, restore && inverse(restore))
  return {
    reread: rereads
      ? { toPhysical: unlessIdentity(inverse(declared)), sizeNames: usesShape ? inputAxes : null, shaping }
      : null,
    inputAxes,
    axes: permuted(axisNames(stored.dimNames, rank), held),
    transpose: unlessIdentity(wanted.map((dim) => held.indexOf(dim))),
    selections: selectionsOf(plan, wanted),
    channel: typeof arithmetic?.channel === 'number' ? wanted.indexOf(plan.axes[arithmetic.channel]) : null,
    restore,
  }
}

function unlessIdentity(order: number[]): number[] | null {
  return isIdentity(order) ? null : order
}

/** Never the file's own text, so that every one is a harmless Python identifier. */
function axisNames(names: string[] | null, rank: number): string[] {
  const kinds = identity(rank).map((dim) => names && dimKind(names[dim]))
  return kinds.map((kind, dim) => (kind && kinds.indexOf(kind) === dim ? kind.toLowerCase() : `d${dim}`))
}

function shapingOf({ recipe, stored }: Plan, fileAxes: string[]): Shaping | null {
  const { as, asDtype, strides, offset } = recipe
  if (!as) return null
  const sizes: Size[] = as.sizes ?? (asDtype ? ['len(flat)'] : stored.sizedBy.map(([dim]) => fileAxes[dim]))
  if (sizes.includes(0)) return { kind: 'reshape', sizes, range: [0, 0] }
  if (strides) {
    const inferred = sizes.map((size, dim) => (size === -1 ? stridedRest(stored.view, dim) : size))
    return { kind: 'strided', sizes: inferred, strides, offset: offset ?? 0 }
  }
  if (!as.sizes) return asDtype || isIdentity(stored.sizedBy.flat()) ? null : { kind: 'reshape', sizes, range: null }
  if (offset === undefined) return { kind: 'reshape', sizes, range: null }

  const known = elementCount(as.sizes.filter((size) => size !== -1))
  const available = offset === 0 ? 'len(flat)' : `(len(flat) - ${offset})`
  const stop = sizes.includes(-1) ? `len(flat) - ${available} % ${known}` : offset + known
  return { kind: 'reshape', sizes, range: [offset, stop] }
}

/** The size that -1 stands for. Forwards it depends on the row's length; backwards only on the offset. */
function stridedRest({ dtype, shape, strides, offset }: Plan['stored']['view'], dim: number): Size {
  if (strides[dim] < 0) return shape[dim]
  const { last } = extent(makeView(dtype, shape.with(dim, 1), strides, offset))!
  return `(len(flat) - ${last + 1}) // ${strides[dim]} + 1`
}

/** The takes and flips, on dimensions that are in the order `wanted`. */
function selectionsOf({ recipe, stored }: Plan, wanted: number[]): SelectStep[] {
  const axes = stored.permutation ?? identity(wanted.length)
  const [shape, names] = [permuted(stored.view.shape, axes), stored.dimNames && permuted(stored.dimNames, axes)]
  const flips = (recipe.flip ?? []).map((dim) => ({ dim, slice: [null, null, -1] as Slice }))
  return [...(recipe.take ?? []), ...flips].map((selection) => ({
    ...selection,
    dim: wanted.indexOf(axes[resolveDim(selection.dim, shape, names)]),
  }))
}
