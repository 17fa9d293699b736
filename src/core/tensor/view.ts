import type { DType } from './dtype.ts'
import { UserError } from '../errors.ts'
import { permuted } from './permutation.ts'
import { elementCount } from './tensor.ts'
import { formatCount, plural } from '../text/format.ts'

/** Element `(i, j, …)` is `flat[offset + stepAlong(view, 0, i) + stepAlong(view, 1, j) + …]`. */
export interface View {
  dtype: DType
  shape: number[]
  strides: number[]
  offset: number
  /** Per dimension, the indices kept by a selection that no stride describes, such as 0, 2, 1. */
  picks: (number[] | null)[]
}

export function rowMajorStrides(shape: readonly number[]): number[] {
  return shape.map((_, dim) => shape.slice(dim + 1).reduce((stride, size) => stride * Math.max(size, 1), 1))
}

export function makeView(dtype: DType, shape: number[], strides = rowMajorStrides(shape), offset = 0): View {
  return { dtype, shape, strides, offset, picks: shape.map(() => null) }
}

export function stepAlong(view: View, dim: number, index: number): number {
  return (view.picks[dim]?.[index] ?? index) * view.strides[dim]
}

export function elementOffset(view: View, index: readonly number[]): number {
  return index.reduce((offset, at, dim) => offset + stepAlong(view, dim, at), view.offset)
}

/** The lowest and highest element that the view reads, or null if it is empty. */
export function extent(view: View): { first: number; last: number } | null {
  if (elementCount(view.shape) === 0) return null
  let [first, last] = [view.offset, view.offset]
  view.shape.forEach((size, dim) => {
    const steps = (view.picks[dim] ?? [0, size - 1]).map((index) => index * view.strides[dim])
    first += steps.reduce((a, b) => Math.min(a, b))
    last += steps.reduce((a, b) => Math.max(a, b))
  })
  return { first, last }
}

/** The one bounds check: every other operation only narrows or reorders a checked view. */
export function checkBounds(view: View, available: number): void {
  const reach = extent(view)
  if (!reach) return
  const has = `the row has ${formatCount(available)}`
  if (reach.first < 0) {
    const needs = plural(reach.last - reach.first + 1, 'element')
    throw new UserError(
      `The view starts ${plural(-reach.first, 'element')} before the row: it needs ${needs} and an offset of at least ${view.offset - reach.first}, and ${has}`,
    )
  }
  if (reach.last >= available) throw new UserError(`The view needs ${plural(reach.last + 1, 'element')}, but ${has}`)
}

export function transpose(view: View, order: readonly number[] | null): View {
  const { shape, strides, picks } = view
  return { ...view, shape: permuted(shape, order), strides: permuted(strides, order), picks: permuted(picks, order) }
}

/** Keeps `count` indices of a dimension, from `start` in steps of `step`. */
export function slice(view: View, dim: number, start: number, step: number, count: number): View {
  const picks = view.picks[dim]
  if (picks) {
    const kept = Array.from({ length: count }, (_, index) => start + index * step)
    return take(view, dim, kept)
  }
  return {
    ...view,
    shape: view.shape.with(dim, count),
    strides: view.strides.with(dim, view.strides[dim] * step + 0),
    offset: view.offset + (count > 0 ? start * view.strides[dim] : 0),
  }
}

export function flip(view: View, dim: number): View {
  return slice(view, dim, view.shape[dim] - 1, -1, view.shape[dim])
}

export function take(view: View, dim: number, indices: readonly number[]): View {
  const picks = indices.map((index) => view.picks[dim]?.[index] ?? index)
  const step = picks.length > 1 ? picks[1] - picks[0] : 1
  if (picks.every((pick, index) => pick === picks[0] + index * step)) {
    return slice({ ...view, picks: view.picks.with(dim, null) }, dim, picks[0], step, picks.length)
  }
  return { ...view, shape: view.shape.with(dim, picks.length), picks: view.picks.with(dim, picks) }
}

/** The same view of each of `count` rows that lie `rowStride` elements apart, with the rows as a first dimension. */
export function batched(view: View, count: number, rowStride: number): View {
  const { shape, strides, picks } = view
  return { ...view, shape: [count, ...shape], strides: [rowStride, ...strides], picks: [null, ...picks] }
}

/** Whether the view reads one unbroken ascending run of elements. */
export function isRowMajor(view: View): boolean {
  const expected = rowMajorStrides(view.shape)
  // A size-1 dimension is never stepped along, so its stride carries no information.
  const fits = (size: number, dim: number): boolean =>
    size === 1 || (!view.picks[dim] && view.strides[dim] === expected[dim])
  return elementCount(view.shape) === 0 || view.shape.every(fits)
}
