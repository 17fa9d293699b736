import { itemSize } from '../tensor/dtype.ts'
import { byteLengthOf } from '../tensor/tensor.ts'
import { stepAlong, type View } from '../tensor/view.ts'

/** The plain definition of a gather, which the fast kernels are tested against. */
export function referenceGather(bytes: Uint8Array, view: View): Uint8Array {
  const size = itemSize(view.dtype)
  const result = new Uint8Array(byteLengthOf(view))
  let written = 0
  const visit = (dim: number, offset: number): void => {
    if (dim === view.shape.length) {
      for (let byte = 0; byte < size; byte++) result[written++] = bytes[offset * size + byte]
      return
    }
    for (let index = 0; index < view.shape[dim]; index++) visit(dim + 1, offset + stepAlong(view, dim, index))
  }
  if (result.length > 0) visit(0, view.offset)
  return result
}
