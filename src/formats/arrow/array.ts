import type { DataType } from 'apache-arrow'

/**
 * A range of rows of one column, in Arrow's layout. Unlike apache-arrow's `Data` it is normalised, so that code above
 * the containers meets one form of each kind: buffers start at row 0 and cover exactly the rows, and the large, view
 * and run-end variants differ from the plain ones only in `type`. Writers restore the variant. Buffers may be shared
 * with caches, so they are never written to.
 */
export interface ArrayData {
  type: DataType
  length: number
  /** Arrow's validity bitmap, or null where every row is valid. */
  validity: Uint8Array | null
  /** Every list, map, string and binary type: `length + 1` offsets from 0. A dense union: one a row, into its child. */
  offsets?: Int32Array
  /** Little-endian fixed-width values, bit-packed booleans, the bytes of strings, or dictionary indices. */
  values?: Uint8Array
  /** A fixed-size list's child has `listSize` slots for null rows too. Run-end encoding has one child, expanded. */
  children: ArrayData[]
  dictionary?: ArrayData
  /** Unions only. */
  typeIds?: Int8Array
}

export function bitAt(bitmap: Uint8Array, index: number): boolean {
  return (bitmap[index >>> 3] & (1 << (index & 7))) !== 0
}

export function isValid(array: ArrayData, index: number): boolean {
  return !array.validity || bitAt(array.validity, index)
}
