import type { ArrayData } from './array.ts'
import { asValidity, sliceBits } from './bitmap.ts'
import { takeRanges } from './take.ts'
import { layoutOf } from './types.ts'

/** Rows `start` to `end`, sharing the values' memory. */
export function sliceArray(array: ArrayData, start: number, end: number): ArrayData {
  if (start === 0 && end === array.length) return array
  const length = end - start
  const validity = asValidity(array.validity && sliceBits(array.validity, start, end), length)
  const result = { ...array, length, validity }
  const sliceChildren = (from: number, to: number): ArrayData[] =>
    array.children.map((child) => sliceArray(child, from, to))
  const layout = layoutOf(array.type)
  switch (layout.kind) {
    case 'bool':
      return { ...result, values: sliceBits(array.values!, start, end) }
    case 'fixed':
    case 'dictionary':
      return { ...result, values: array.values!.subarray(start * layout.width, end * layout.width) }
    case 'bytes':
    case 'list': {
      const [from, to] = [array.offsets![start], array.offsets![end]]
      const offsets = array.offsets!.slice(start, end + 1)
      for (let row = 0; row <= length; row++) offsets[row] -= from
      if (layout.kind === 'bytes') return { ...result, offsets, values: array.values!.subarray(from, to) }
      return { ...result, offsets, children: sliceChildren(from, to) }
    }
    case 'fixedList':
      return { ...result, children: sliceChildren(start * layout.size, end * layout.size) }
    case 'sparseUnion':
      return { ...result, typeIds: array.typeIds!.subarray(start, end), children: sliceChildren(start, end) }
    case 'denseUnion':
      return takeRanges(array, [start, length])
    default:
      return { ...result, children: sliceChildren(start, end) }
  }
}
