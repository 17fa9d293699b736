import { type DType, DTYPES, itemSize } from '../tensor/dtype.ts'
import type { Plan } from '../recipe/plan.ts'
import { formatTuple } from '../text/format.ts'
import { type Dialect, shapeArguments, type Snippet } from './snippet.ts'
import { type SelectStep, type Shaping, stepsOf } from './steps.ts'

export const TORCH: Dialect = {
  array: 'a PyTorch tensor',
  dtype: (dtype) => `torch.${dtype}`,
  fromCell: (dtype) => `torch.from_numpy(np.array(cell, "${dtype}"))`,
  write: writeTorch,
}

function writeTorch(code: Snippet, plan: Plan): void {
  const steps = stepsOf(plan)
  const { arithmetic } = plan
  const { asDtype, to } = plan.recipe
  const cast = arithmetic ? plan.output.dtype : plan.recipe.cast
  const { dtype } = plan.stored.view
  const permute = (order: number[] | null): void => {
    if (order) code.value += `.permute(${order.join(', ')})`
  }
  if (steps.reread) {
    const { sizeNames, toPhysical, shaping } = steps.reread
    code.unpackShape(sizeNames)
    permute(toPhysical)
    if (asDtype || shaping?.kind !== 'reshape' || shaping.range) flatten(code, plan)
    if (shaping) giveShape(code, shaping, dtype)
    code.assign('y')
  }
  permute(steps.transpose)
  select(code, steps.selections, dtype)
  if (arithmetic) {
    code.value += '.double()'
    code.multiplyAndAdd(plan, steps, (list) => `torch.tensor(${list}, dtype=torch.float64)`)
    if (arithmetic.round) code.value += '.round()'
  }
  if (cast === 'float16' && (arithmetic || dtype === 'float64')) {
    code.assign('y')
    code.lines.push('# PyTorch would round twice, by way of float32')
    code.value = 'torch.from_numpy(y.numpy().astype("float16"))'
  } else if (cast) code.value += `.to(torch.${cast})`
  if (to) code.value += '.contiguous()'
  permute(steps.restore)
}

function flatten(code: Snippet, plan: Plan): void {
  // Unlike `flatten`, `ravel` always gives contiguous memory, which `view` and `as_strided` count on.
  code.value += '.ravel()'
  if (!plan.recipe.asDtype) return
  const { dtype, bigEndian } = plan.recipe.asDtype
  const { skipBytes } = plan.recipe
  if (skipBytes) code.value += `.view(torch.uint8)[${skipBytes}:]`
  // Such a row may start in the middle of an element of its batch's storage.
  if (code.dropPartialElement(plan) || skipBytes) code.value += '.clone()'
  if (bigEndian) code.value += `.view(torch.uint8).view(-1, ${itemSize(dtype)}).flip(1).ravel()`
  code.value += dtype === 'bool' ? '.view(torch.uint8).bool()' : `.view(torch.${dtype})`
}

function giveShape(code: Snippet, shaping: Shaping, dtype: DType): void {
  if (shaping.kind === 'reshape') {
    code.keepRange(shaping)
    code.value += `.reshape(${shapeArguments(shaping.sizes)})`
    return
  }
  // PyTorch has no negative strides: start from the other end, and flip.
  const { sizes, strides } = shaping
  const backwards = strides.flatMap((stride, dim) => (stride < 0 ? [dim] : []))
  let [start, terms] = [shaping.offset, '']
  for (const dim of backwards) {
    const size = sizes[dim]
    if (typeof size === 'number') start += (size - 1) * strides[dim]
    else terms += ` - (${size} - 1) * ${-strides[dim]}`
  }
  code.assign('flat')
  // The offset that `as_strided` takes counts from the start of the storage, which a row shares with its batch.
  if (start !== 0 || terms) code.value += `[${start}${terms}:]`
  code.value += `.as_strided(${formatTuple(sizes)}, ${formatTuple(strides.map(Math.abs))})`
  flip(code, backwards, dtype)
}

/** PyTorch has no negative steps either: a slice of the flipped dimension, with mirrored bounds, is the same. */
function select(code: Snippet, selections: SelectStep[], dtype: DType): void {
  let pending: SelectStep[] = []
  for (const selection of selections) {
    if ('slice' in selection && (selection.slice[2] ?? 1) < 0) {
      const [start, stop] = selection.slice.map((bound) => (bound === null ? null : -1 - bound))
      const step = selection.slice[2] === -1 ? null : -selection.slice[2]!
      code.select(pending)
      flip(code, [selection.dim], dtype)
      pending = (start ?? stop ?? step) === null ? [] : [{ dim: selection.dim, slice: [start, stop, step] }]
    } else pending.push(selection)
  }
  code.select(pending)
}

function flip(code: Snippet, dims: number[], dtype: DType): void {
  if (dims.length === 0) return
  const call = `.flip(${dims.join(', ')})`
  // `flip` is not implemented for unsigned types wider than a byte.
  const lacksFlip = DTYPES[dtype].kind === 'uint' && dtype !== 'uint8'
  code.value += lacksFlip ? `.view(torch.${dtype.slice(1)})${call}.view(torch.${dtype})` : call
}
