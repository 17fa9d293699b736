import { indexOfSpelling, shortLabel } from '../tensor/dim-names.ts'
import { itemSize } from '../tensor/dtype.ts'
import { UserError } from '../errors.ts'
import { identity, isPermutation, permuted } from '../tensor/permutation.ts'
import { byteLengthOf, type Layout, sameItems } from '../tensor/tensor.ts'
import { withImpliedNames } from './implied-names.ts'
import { resolveDim, resolveOrder } from './plan.ts'
import type { DimRef, Recipe, Selection } from './recipe.ts'
import { reinterpret } from './reinterpret.ts'

export interface FormDim {
  /** -1 is "the rest". */
  size: number
  /** Empty where it has none. */
  name: string
  /** The file's dimension that gives its size, until the form is `sized`. */
  source?: number
  /** Its size before it gave way to a scrubbed stride or offset. */
  wanted?: number
  takes: Selection[]
  flip: boolean
}

/**
 * A recipe spelled out for each physical dimension, as the editor shows it. Selections and orders belong to the
 * dimensions themselves, so they survive renaming. Unlike a plan, a form may be impossible.
 */
export interface Form extends Pick<Recipe, 'skipBytes' | 'asDtype' | 'scale' | 'shift' | 'round' | 'cast'> {
  layout: Layout
  dims: FormDim[]
  /** Whether the sizes are the user's own. If not, each row keeps its own where a recipe can say so. */
  sized: boolean
  /** Whether other rows may have other sizes. */
  varies: boolean
  strides?: number[]
  offset?: number
  permutation?: number[]
  /** The order to move the bytes to, as indices of `dims`. */
  to?: number[]
  keepLogical: boolean
}

export const newDim = (size: number, name = ''): FormDim => ({ size, name, takes: [], flip: false })

export const sizesOf = (form: Form): number[] => form.dims.map(({ size }) => size)

export function namesOf({ dims }: Form): string[] | null {
  return dims.some(({ name }) => name) ? dims.map(({ name }, dim) => name || `d${dim}`) : null
}

/** What `--as` acts on: the file's row, or its bytes as a flat run of another type. */
export function sourceOf({ layout, skipBytes = 0, asDtype }: Pick<Form, 'layout' | 'skipBytes' | 'asDtype'>): Layout {
  if (!asDtype && !skipBytes) return layout
  const { dtype } = asDtype ?? layout
  const shape = [Math.floor(Math.max(0, byteLengthOf(layout) - skipBytes) / itemSize(dtype))]
  return { dtype, shape, dimNames: null, permutation: null }
}

export function dimsOf(source: Layout, as: Recipe['as']): FormDim[] {
  if (as?.sizes) return as.sizes.map((size, dim) => newDim(size, as.names?.[dim]))
  const { view, dimNames, sizedBy } = reinterpret(source, { as })
  return view.shape.map((size, dim) => ({ ...newDim(size, dimNames?.[dim]), source: sizedBy[dim][0] }))
}

/** Throws if the recipe refers to dimensions that the row lacks. */
export function formOf(row: Layout, given: Recipe, varies = false): Form {
  const { layout, recipe } = withImpliedNames(row, given)
  const { as, take = [], flip = [], to, ...plain } = recipe
  const source = sourceOf({ ...plain, layout })
  const permutation = recipe.permutation ?? (as ? null : source.permutation) ?? undefined
  const dims = dimsOf(source, as)
  const keepLogical = Boolean(recipe.keepLogical)
  const form: Form = { ...plain, layout, dims, sized: Boolean(as?.sizes), varies, permutation, keepLogical }
  if (permutation && permutation.length !== dims.length) throw new UserError('The permutation does not fit the row')

  const { axes, shape, names } = logicalDims(form)
  const find = (ref: DimRef): FormDim => dims[axes[resolveDim(ref, shape, names)]]
  for (const { dim, ...selection } of take) find(dim).takes.push(selection)
  for (const dim of flip) find(dim).flip = !find(dim).flip
  return { ...form, to: to && permuted(axes, resolveOrder(to, shape, names)) }
}

export function logicalDims(form: Form): { axes: number[]; shape: number[]; names: string[] | null } {
  const [axes, names] = [form.permutation ?? identity(form.dims.length), namesOf(form)]
  return { axes, shape: permuted(sizesOf(form), axes), names: names && permuted(names, axes) }
}

/** The shortest recipe that says the same. */
export function recipeOf(form: Form): Recipe {
  const { skipBytes, asDtype, dims, strides, offset, to, scale, shift, round, cast } = form
  const as = shapeFlag(form)
  const { axes, names } = logicalDims(form)
  const inherited = (as ? null : sourceOf(form).permutation) ?? identity(dims.length)
  const ref = (dim: number): DimRef => {
    const at = axes.indexOf(dim)
    return names && indexOfSpelling(names, names[at]) === at ? names[at] : at
  }
  const take = axes.flatMap((dim) => dims[dim].takes.map((selection) => ({ dim: ref(dim), ...selection })))
  const flip = axes.filter((dim) => dims[dim].flip).map(ref)
  const recipe: Recipe = {
    skipBytes,
    asDtype,
    as,
    strides,
    offset,
    permutation: sameItems(axes, inherited) ? undefined : axes,
    take: take.length > 0 ? take : undefined,
    flip: flip.length > 0 ? flip : undefined,
    to: to?.map(ref),
    keepLogical: (to && form.keepLogical) || undefined,
    scale,
    shift,
    round,
    cast,
  }
  return Object.fromEntries(Object.entries(recipe).filter(([, value]) => value !== undefined))
}

/** Nothing or names alone where they will do, since those fit rows of any size. */
function shapeFlag(form: Form): Recipe['as'] {
  const [source, sizes, names] = [sourceOf(form), sizesOf(form), namesOf(form)]
  if (!form.sized && sizes.length === source.shape.length) {
    const strided = form.strides !== undefined || form.offset !== undefined
    const sources = form.dims.map((dim) => dim.source ?? -1)
    const followsRows =
      form.varies && isPermutation(sources, sizes.length) && sameItems(permuted(source.shape, sources), sizes)
    const gives = (as: Recipe['as']): boolean => {
      const given = { ...form, dims: dimsOf(source, as) }
      const sameSources = given.dims.every((dim, at) => dim.source === sources[at])
      return (followsRows ? sameSources : sameItems(sizesOf(given), sizes)) && sameItems(namesOf(given), names)
    }
    if (!strided && gives(undefined)) return undefined
    if (names && new Set(names).size === names.length && gives({ names })) return { names }
    if (names && followsRows) return { names, from: sources.map((dim) => shortLabel(source.dimNames, dim)) }
  }
  return names ? { names, sizes } : { sizes }
}
