import { gather } from '../../core/kernels/gather.ts'
import { itemSize } from '../../core/tensor/dtype.ts'
import { identity, inverse } from '../../core/tensor/permutation.ts'
import { byteLengthOf } from '../../core/tensor/tensor.ts'
import { extent, makeView, slice, transpose, type View } from '../../core/tensor/view.ts'
import { concatBytes } from '../arrow/concat.ts'
import { checkpoint, type Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'

/** A view with gaps is read through in pieces of up to this size, so a thin slice never holds its whole storage. */
const PIECE_BYTES = 2 ** 22

/** The elements, in row-major order, of a view that lies within the source and has no negative stride. */
export async function readView(source: ByteSource, view: View, context: Context): Promise<Uint8Array> {
  const reach = extent(view)
  if (!reach) return new Uint8Array()
  const size = itemSize(view.dtype)
  const span = (reach.last - reach.first + 1) * size
  if (span <= Math.max(PIECE_BYTES, byteLengthOf(view))) {
    await checkpoint(context)
    return gather(await source.read(reach.first * size, span, context), { ...view, offset: 0 })
  }
  const pace = (dim: number): number => (view.shape[dim] > 1 ? view.strides[dim] : -1)
  const order = identity(view.shape.length).sort((a, b) => pace(b) - pace(a))
  const stored = transpose(view, order)
  const half = Math.floor(stored.shape[0] / 2)
  const halves = concatBytes([
    await readView(source, slice(stored, 0, 0, 1, half), context),
    await readView(source, slice(stored, 0, half, 1, stored.shape[0] - half), context),
  ])
  return gather(halves, transpose(makeView(view.dtype, stored.shape), inverse(order)))
}
