import { itemSize } from '../dtype.ts'
import { byteLengthOf } from '../tensor.ts'
import { isRowMajor, type View } from '../view.ts'
import { referenceGather } from './reference.ts'

/** The elements of a bounds-checked view in row-major order. Shares `bytes` where nothing has to move. */
export function gather(bytes: Uint8Array, view: View): Uint8Array {
  if (!isRowMajor(view)) return referenceGather(bytes, view)
  const start = view.offset * itemSize(view.dtype)
  return bytes.subarray(start, start + byteLengthOf(view))
}
