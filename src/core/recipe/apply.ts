import { castBytes } from '../tensor/cast.ts'
import { itemSize, swapBytes } from '../tensor/dtype.ts'
import { gather } from '../kernels/gather.ts'
import { rescale } from '../kernels/rescale.ts'
import type { Allocate } from '../buffers/allocate.ts'
import { byteLengthOf, elementCount, type Tensor, type TensorRun } from '../tensor/tensor.ts'
import { batched, makeView, type View } from '../tensor/view.ts'
import { type Plan, planRecipe } from './plan.ts'
import type { Recipe } from './recipe.ts'

export type Order = 'logical' | 'physical'

/** The flat run that a plan's views address. */
export type Elements = Pick<Tensor, 'bytes' | 'valid'>

/** The bytes of `count` rows as elements of the dtype that the plan reads. Copies only to change byte order or nulls. */
export function elementsFor(rows: Tensor, plan: Plan, count = 1): Elements {
  const { asDtype, skipBytes } = plan.recipe
  if (!asDtype) return rows
  const [from, to, { elements }] = [itemSize(rows.dtype), itemSize(asDtype.dtype), plan.stored]
  const rowBytes = byteLengthOf(rows)
  // A strided view may leave out a last, partial element.
  const whole = makeView('uint8', [count, elements * to], [rowBytes, 1], skipBytes)
  let bytes = gather(rows.bytes, whole)
  if (asDtype.bigEndian) bytes = swapBytes(bytes, to)
  if (asDtype.dtype === 'bool') bytes = castBytes(bytes, 'uint8', 'bool', null)
  if (!rows.valid) return { bytes, valid: null }

  // An element is null if any of its bytes was.
  const validBytes = gather(gather(rows.valid, makeView('uint8', [rows.valid.length, from], [1, 0])), whole)
  const valid = new Uint8Array(count * elements).fill(1)
  for (let byte = 0; byte < validBytes.length; byte++) if (!validBytes[byte]) valid[Math.floor(byte / to)] = 0
  return { bytes, valid }
}

/** The plan's result for every row of a run, moved into row-major order. */
export function applyPlan(run: TensorRun, plan: Plan, order: Order, allocate?: Allocate): TensorRun {
  const source = elementsFor(run, plan, run.count)
  const view: View = batched(plan[order], run.count, plan.stored.elements)
  const valid = source.valid && gather(source.valid, { ...view, dtype: 'uint8' })
  const moved = { dtype: view.dtype, bytes: gather(source.bytes, view, allocate), valid }
  const bytes = plan.arithmetic
    ? rescale(moved, { ...plan.arithmetic, stride: channelStride(plan, order) }, plan.output.dtype, allocate)
    : castBytes(moved.bytes, view.dtype, plan.output.dtype, valid)
  const logical = { shape: plan.logical.shape, dimNames: plan.logicalNames, permutation: null }
  return { ...plan.output, ...(order === 'logical' && logical), kind: 'tensors', count: run.count, bytes, valid }
}

/** How many elements of the row-major result lie between one channel and the next. */
function channelStride(plan: Plan, order: Order): number {
  const channel = plan.arithmetic!.channel
  if (channel === null) return Infinity
  const dim = order === 'physical' ? (plan.output.permutation?.[channel] ?? channel) : channel
  return elementCount(plan[order].shape.slice(dim + 1))
}

export function applyRecipe(tensor: Tensor, recipe: Recipe, order: Order): Tensor {
  return applyPlan({ ...tensor, kind: 'tensors', count: 1 }, planRecipe(tensor, recipe), order)
}
