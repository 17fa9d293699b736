import { itemSize } from '../tensor/dtype.ts'
import { UserError } from '../errors.ts'
import { defaultRoles } from '../render/roles.ts'
import { identity, inverse, isIdentity, isPermutation, permuted } from '../tensor/permutation.ts'
import { elementCount, sameItems } from '../tensor/tensor.ts'
import { extent, makeView, rowMajorStrides } from '../tensor/view.ts'
import { dimsOf, type Form, type FormDim, namesOf, newDim, recipeOf, sizesOf, sourceOf } from './form.ts'
import type { Recipe } from './recipe.ts'

/** How many elements the row holds, of the type that the form reads. */
export function elementsOfForm(form: Form): number {
  return elementCount(sourceOf(form).shape)
}

export function editDim(form: Form, dim: number, change: Partial<FormDim>): Form {
  return { ...form, dims: form.dims.with(dim, { ...form.dims[dim], ...change }) }
}

export function setSize(form: Form, dim: number, size: number): Form {
  const edited = editDim(form, dim, { size, wanted: undefined })
  return tidy({ ...edited, sized: !isFileShape(edited) })
}

export function setStrides(form: Form, strides: number[]): Form {
  return tidy({ ...form, strides, offset: form.offset ?? 0 })
}

export function setOffset(form: Form, offset: number): Form {
  return tidy({ ...form, offset })
}

/** A flat row stays all that is left. */
export function setSkipBytes(form: Form, bytes: number): Form {
  const skipped = { ...form, skipBytes: bytes || undefined }
  const isAllOfIt = form.dims.length === 1 && isFileShape(form) && !form.offset
  const edited = isAllOfIt ? editDim(skipped, 0, { size: elementsOfForm(skipped) }) : skipped
  return tidy({ ...edited, sized: !isFileShape(edited) })
}

/** How many bytes lie before the first element. */
export function byteOffsetOf(form: Form): number {
  return (form.skipBytes ?? 0) + (form.offset ?? 0) * itemSize(sourceOf(form).dtype)
}

/** Bytes that are no whole number of elements are skipped, short of what a backward stride goes on to read. */
export function setByteOffset(form: Form, bytes: number): Form {
  const size = itemSize(sourceOf(form).dtype)
  if (bytes % size === 0 && !form.skipBytes) return setOffset(form, bytes / size)
  const skipped = form.strides?.some((stride) => stride < 0) ? bytes % size : bytes
  return setOffset(setSkipBytes({ ...form, offset: 0 }, skipped), (bytes - skipped) / size)
}

/** Drops strides and an offset that say nothing, so that an edit and its reverse leave the recipe as it was. */
function tidy(form: Form): Form {
  const sizes = sizesOf(form)
  const known = sizes.map(Math.abs)
  const packed = !sizes.includes(-1, 1) && sameItems(form.strides ?? null, rowMajorStrides(known))
  const strides = packed ? undefined : form.strides
  const [count, elements] = [elementCount(known), elementsOfForm(form)]
  const usesAll = sizes.includes(-1) ? elements % count === 0 : count === elements
  return { ...form, strides, offset: form.offset === 0 && (strides || usesAll) ? undefined : form.offset }
}

/** Gives a dimension the largest size with which the view stays inside the row; null if none does. */
export function fill(form: Form, dim: number): Form | null {
  const [one, elements] = [sizesOf(form).with(dim, 1), elementsOfForm(form)]
  const reach = one.some((size) => size < 0) ? null : extent(makeView('uint8', one, form.strides, form.offset))
  const step = form.strides?.[dim] ?? elementCount(one)
  if (!reach || reach.first < 0 || reach.last >= elements || step === 0) return null
  const room = step > 0 ? elements - 1 - reach.last : reach.first
  return setSize({ ...form, offset: form.offset ?? 0 }, dim, 1 + Math.floor(room / Math.abs(step)))
}

/** A scrubbed size: `follower` takes up the difference, and a remainder is left out. */
export function scrubSize(form: Form, dim: number, size: number, follower: number | null): Form {
  const edited = setSize({ ...form, offset: form.offset ?? 0 }, dim, size)
  if (form.strides) return shrinkToFit(edited, follower)
  return (follower === null ? null : fill(edited, follower)) ?? edited
}

/** After a scrubbed stride or offset, `follower` gives way if the view no longer fits, and grows back when it can. */
export function shrinkToFit(form: Form, follower: number | null): Form {
  const filled = follower === null ? null : fill(form, follower)
  if (follower === null || !filled) return form
  const { size, wanted = size } = form.dims[follower]
  if (filled.dims[follower].size < wanted) return editDim(filled, follower, { wanted })
  return size === wanted ? form : setSize(form, follower, wanted)
}

/** The places of the height, the width and the channels, and then of the others. */
function placesByRole(dims: FormDim[]): number[] {
  const sizes = dims.map(({ size }) => (size < 0 ? Infinity : size))
  const { roles } = defaultRoles(
    sizes,
    dims.map(({ name }) => name),
  )
  const picture = (['y', 'x', 'colour'] as const).map((role) => roles.indexOf(role)).filter((dim) => dim >= 0)
  return [...new Set([...picture, ...identity(dims.length)])]
}

/** `dims` in place of the form's own. Selections and the order follow a dimension's name, or else its role. */
function withDims(form: Form, dims: FormDim[], sized: boolean): Form {
  const named = dims.map(({ name }) => form.dims.findIndex((old) => name !== '' && old.name === name))
  const places = dims.length === form.dims.length ? permuted(placesByRole(form.dims), inverse(placesByRole(dims))) : []
  const origins = named.map((origin, at) => (origin < 0 && !named.includes(places[at]) ? (places[at] ?? -1) : origin))
  const selected = dims.map((dim, at) => {
    const { takes, flip } = form.dims[origins[at]] ?? dim
    return { ...dim, takes, flip }
  })
  const order = form.to?.map((dim) => origins.indexOf(dim))
  const to = order && isPermutation(order, dims.length) ? order : undefined
  const unstrided = { ...form, strides: undefined, offset: undefined, permutation: undefined }
  return { ...unstrided, dims: selected, sized, to, keepLogical: form.keepLogical && to !== undefined }
}

export function setShape(form: Form, as: NonNullable<Recipe['as']>): Form {
  const keepsNames = !as.names || sameItems(as.names, namesOf(form))
  if (keepsNames && !as.from && sameItems(as.sizes ?? sizesOf(form), sizesOf(form))) return form
  if (as.sizes) return withDims(form, dimsOf(sourceOf(form), as), true)
  // Names alone rename the shape that is on the screen, which may not be the file's.
  const shown = { ...sourceOf(form), shape: sizesOf(form).map(Math.abs), dimNames: form.dims.map(({ name }) => name) }
  const rest = form.dims.findIndex(({ size }) => size === -1)
  const dims = dimsOf(shown, as).map((dim) => ({ ...dim, source: form.dims[dim.source!].source }))
  if (rest >= 0) (dims.find(({ name }) => name === form.dims[rest].name) ?? dims[rest]).size = -1
  return { ...withDims(form, dims, form.sized), offset: form.offset }
}

/** Another element type changes the count. The last dimension takes up the difference, as in numpy's `view`. */
export function setDtype(form: Form, asDtype: Recipe['asDtype']): Form {
  const offsetBytes = byteOffsetOf(form) - (form.skipBytes ?? 0)
  if (offsetBytes % itemSize((asDtype ?? form.layout).dtype) !== 0)
    return setDtype(setSkipBytes({ ...form, offset: 0 }, byteOffsetOf(form)), asDtype)
  const same = asDtype?.dtype === form.layout.dtype && !asDtype.bigEndian
  const retyped: Form = { ...form, asDtype: same ? undefined : asDtype }
  const source = sourceOf(retyped)
  const last = form.dims.length - 1
  const ratio = itemSize(sourceOf(form).dtype) / itemSize(source.dtype)
  if (ratio === 1 || sizesOf(form).includes(-1)) return { ...retyped, sized: form.sized && !isFileShape(retyped) }
  // Where the last cannot, as three channels cannot, an earlier one does if that saves the user's edits.
  const hasEdits = Object.keys(recipeOf(form)).some((key) => key !== 'asDtype')
  const dim = form.dims.findLastIndex(({ size }, at) => Number.isInteger(size * ratio) && (hasEdits || at === last))
  const offset = form.offset && form.offset * ratio
  const unstrided = { ...retyped, strides: undefined, offset: Number.isInteger(offset) ? offset : form.strides && 0 }
  if (dim >= 0) return setSize(unstrided, dim, form.dims[dim].size * ratio)
  const flat = withDims(retyped, dimsOf(source, undefined), false)
  return { ...flat, permutation: source.permutation ?? undefined }
}

function isFileShape(form: Form): boolean {
  return sameItems(sizesOf(form), sourceOf(form).shape)
}

export function addDim(form: Form): Form {
  const rank = form.dims.length
  return {
    ...form,
    dims: [...form.dims, newDim(1)],
    sized: true,
    strides: form.strides && [...form.strides, 1],
    permutation: form.permutation && [...form.permutation, rank],
    to: form.to && [...form.to, rank],
  }
}

/** Without strides a neighbour takes over its elements; with them, index 0 of the dimension remains. */
export function removeDim(form: Form, dim: number): Form {
  const renumber = (order?: number[]): number[] | undefined =>
    order?.filter((other) => other !== dim).map((other) => (other > dim ? other - 1 : other))
  const removed: Form = {
    ...form,
    dims: form.dims.toSpliced(dim, 1),
    strides: form.strides?.toSpliced(dim, 1),
    permutation: renumber(form.permutation),
    to: renumber(form.to),
  }
  if (removed.dims.length === 0 || form.strides) return { ...removed, sized: true, offset: form.offset ?? 0 }
  const heir = Math.max(0, dim - 1)
  return setSize(removed, heir, Math.max(-1, removed.dims[heir].size * form.dims[dim].size))
}

export function setPermutation(form: Form, permutation: number[] | undefined): Form {
  const rank = form.dims.length
  if (permutation && !isPermutation(permutation, rank)) {
    throw new UserError(`A permutation must hold each of ${identity(rank).join(', ')} once`)
  }
  return { ...form, permutation }
}

/** Moves the bytes into this order of the form's dimensions. */
export function reorder(form: Form, order: number[]): Form {
  const changesNothing = isIdentity(order) && isIdentity(form.permutation ?? []) && !form.keepLogical
  return { ...form, to: changesNothing ? undefined : order }
}

export function setKeepLogical(form: Form, keepLogical: boolean): Form {
  return reorder({ ...form, keepLogical }, form.to ?? identity(form.dims.length))
}
