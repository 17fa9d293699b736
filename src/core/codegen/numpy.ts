import { type DType, itemSize } from '../tensor/dtype.ts'
import { permuted } from '../tensor/permutation.ts'
import type { Plan } from '../recipe/plan.ts'
import { formatTuple } from '../text/format.ts'
import { type Dialect, shapeArguments, type Snippet } from './snippet.ts'
import { type Shaping, type Steps, stepsOf } from './steps.ts'

export const NUMPY: Dialect = {
  array: 'a numpy array',
  dtype: dtypeName,
  fromCell: (dtype) => `np.array(cell, "${dtype}")`,
  write: writeNumpy,
}

/** With `rearrange` for every reshape and transposition. */
export const EINOPS: Dialect = { ...NUMPY, write: writeEinops }

function writeNumpy(code: Snippet, plan: Plan): void {
  const steps = stepsOf(plan)
  const transpose = (order: number[] | null): void => {
    if (order) code.value += `.transpose(${order.join(', ')})`
  }
  if (steps.reread) {
    const { sizeNames, toPhysical, shaping } = steps.reread
    code.unpackShape(sizeNames)
    transpose(toPhysical)
    if (plan.recipe.asDtype || shaping?.kind !== 'reshape' || shaping.range) flatten(code, plan)
    if (shaping) giveShape(code, shaping, plan.stored.view.dtype)
    code.assign('y')
  }
  transpose(steps.transpose)
  selectAndMove(code, steps, plan)
  transpose(steps.restore)
}

function writeEinops(code: Snippet, plan: Plan): void {
  const steps = stepsOf(plan)
  const rearrange = (from: string, to: string[], sizes: string[] = []): void => {
    code.value = `rearrange(${[code.value, `"${from} -> ${to.join(' ')}"`, ...sizes].join(', ')})`
  }
  const transpose = (axes: string[], order: number[] | null): void => {
    if (order) rearrange(axes.join(' '), permuted(axes, order))
  }
  const { axes, reread } = steps
  const shaping = reread?.shaping
  if (reread) {
    code.unpackShape(reread.sizeNames)
    transpose(steps.inputAxes, reread.toPhysical)
    flatten(code, plan)
  }
  if (shaping?.kind === 'reshape' && axes.length > 0) {
    code.keepRange(shaping)
    const sizes = shaping.sizes.flatMap((size, dim) => (size === -1 ? [] : [`${axes[dim]}=${size}`]))
    rearrange(`(${axes.join(' ')})`, permuted(axes, steps.transpose), sizes)
  } else {
    if (shaping) giveShape(code, shaping, plan.stored.view.dtype)
    if (reread) code.assign('y')
    transpose(axes, steps.transpose)
  }
  selectAndMove(code, steps, plan)
  if (steps.restore) code.assign('y')
  transpose(permuted(axes, steps.transpose), steps.restore)
}

function dtypeName(dtype: DType): string {
  if (dtype === 'bool') return 'bool'
  return dtype === 'bfloat16' ? 'ml_dtypes.bfloat16' : `np.${dtype}`
}

function flatten(code: Snippet, plan: Plan): void {
  code.value += '.ravel()'
  if (!plan.recipe.asDtype) return
  const { dtype, bigEndian } = plan.recipe.asDtype
  if (plan.recipe.skipBytes) code.value += `.view(np.uint8)[${plan.recipe.skipBytes}:]`
  code.dropPartialElement(plan)
  // A bool must be 0 or 1.
  if (dtype === 'bool') code.value += '.view(np.uint8).astype(bool)'
  else code.value += `.view(${dtypeName(dtype)})${bigEndian ? '.byteswap()' : ''}`
}

function giveShape(code: Snippet, shaping: Shaping, dtype: DType): void {
  if (shaping.kind === 'reshape') {
    code.keepRange(shaping)
    code.value += `.reshape(${shapeArguments(shaping.sizes)})`
    return
  }
  // Unlike `as_strided`, the constructor checks that the view stays inside the row.
  const size = itemSize(dtype)
  const offset = shaping.offset === 0 ? '' : `, offset=${shaping.offset * size}`
  const strides = formatTuple(shaping.strides.map((stride) => stride * size))
  code.assign('flat')
  code.value = `np.ndarray(${formatTuple(shaping.sizes)}, flat.dtype, flat${offset}, strides=${strides})`
}

function selectAndMove(code: Snippet, steps: Steps, plan: Plan): void {
  const { recipe, arithmetic, output } = plan
  const { to, cast } = recipe
  code.select(steps.selections)
  if (arithmetic) {
    code.value += '.astype(np.float64)'
    code.multiplyAndAdd(plan, steps, (list) => `np.array(${list})`)
    if (arithmetic.round) code.value = `np.rint(${code.value})`
  }
  if (cast ?? arithmetic) code.value += `.astype(${dtypeName(output.dtype)}${to ? ', order="C"' : ''})`
  else if (to) code.value += '.copy()'
}
