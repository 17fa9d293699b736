import type { Plan } from '../recipe/plan.ts'
import { sameItems } from '../tensor/tensor.ts'
import { elementOffset, extent, makeView, rowMajorStrides, type View } from '../tensor/view.ts'
import type { Strided } from './format.ts'
import { readingsOf } from './map.ts'

/** Where a row's elements lie in the file, and how to get between those places and the row's own. */
export interface Placement {
  logical: View
  elements: number
  inFile: (element: number) => number
  /** Null for an element that the row skips. */
  inRow: (element: number) => number | null
}

/** A PyTorch tensor is read as a contiguous copy. `saved` leads back to its storage, unless the copy is reinterpreted. */
export function placementOf({ logical, stored, input, axes }: Plan, saved?: Strided): Placement {
  const { shape, dtype } = input
  const own = rowMajorStrides(shape)
  const { view } = stored
  const isAsRead =
    view.dtype === dtype && view.offset === 0 && sameItems(view.shape, shape) && sameItems(view.strides, own)
  // With the first dimension as rows, a row has the last of the strides.
  const first = saved ? saved.shape.length - shape.length : -1
  if (first < 0 || !isAsRead || !sameItems(saved!.shape.slice(first), shape))
    return { logical, elements: stored.elements, inFile: (element) => element, inRow: (element) => element }

  const row = makeView(dtype, shape, saved!.strides.slice(first))
  const read = readingsOf(row)
  const inFile = (element: number): number =>
    elementOffset(
      row,
      shape.map((size, dim) => Math.floor(element / own[dim]) % size),
    )
  const strides = logical.strides.map((stride, dim) => (stride / own[axes[dim]]) * row.strides[axes[dim]] + 0)
  return {
    logical: { ...logical, strides, offset: inFile(logical.offset) },
    elements: (extent(row)?.last ?? -1) + 1,
    inFile,
    inRow(element) {
      const index = read(element)?.index
      return index ? elementOffset(view, index) : null
    },
  }
}
