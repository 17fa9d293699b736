import { type DType, itemSize, swapBytes } from '../tensor/dtype.ts'
import { byteLengthOf, type Tensor } from '../tensor/tensor.ts'

/** The values that a row of raw bytes holds, and where they lie in it. */
export interface ElementType {
  dtype: DType
  bigEndian?: boolean
  /** Bytes before the first value. */
  skipBytes?: number
  /** How many values there are; without it, as many as fit. */
  count?: number
}

/** A row, or a run of rows, as plain values of the type that its bytes hold, without header and trailer. */
export function asElements<Rows extends Tensor & { count?: number }>(rows: Rows, element: ElementType | null): Rows {
  if (!element) return rows
  const { dtype, bigEndian, skipBytes = 0 } = element
  const size = itemSize(dtype)
  const rowBytes = byteLengthOf(rows)
  const length = element.count ?? Math.floor((rowBytes - skipBytes) / size)
  const keptBytes = length * size
  const rowCount = rows.count ?? 1
  let { bytes } = rows
  if (keptBytes !== rowBytes) {
    bytes = new Uint8Array(rowCount * keptBytes)
    for (let row = 0; row < rowCount; row++) {
      const start = row * rowBytes + skipBytes
      bytes.set(rows.bytes.subarray(start, start + keptBytes), row * keptBytes)
    }
  }
  if (bigEndian) bytes = swapBytes(bytes, size)
  return { ...rows, dtype, shape: [length], dimNames: null, permutation: null, bytes, valid: null }
}
