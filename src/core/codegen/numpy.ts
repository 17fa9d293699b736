import { type DType, itemSize } from '../tensor/dtype.ts'
import { permuted } from '../tensor/permutation.ts'
import type { Plan } from '../recipe/plan.ts'
import type { Layout } from '../tensor/tensor.ts'
import { formatTuple } from '../text/format.ts'
import { shapeArguments, Snippet } from './snippet.ts'
import { type Shaping, type Steps, stepsOf } from './steps.ts'

/** Python that gives `y`, the recipe's result in logical order, from the numpy array `x`. It fits every row that the recipe fits. */
export function numpyExpression(plan: Plan, layout: Layout): string {
  const [code, steps] = [new Snippet(), stepsOf(plan, layout)]
  const transpose = (order: number[] | null): void => {
    if (order) code.value += `.transpose(${order.join(', ')})`
  }
  if (steps.reread) {
    const { sizeNames, toPhysical, shaping } = steps.reread
    code.unpackShape(sizeNames)
    transpose(toPhysical)
    if (plan.recipe.asDtype || shaping?.kind !== 'reshape' || shaping.range) flatten(code, plan, layout)
    if (shaping) giveShape(code, shaping, plan.stored.view.dtype)
    code.assign('y')
  }
  transpose(steps.transpose)
  selectAndMove(code, steps, plan)
  transpose(steps.restore)
  return code.finish('a numpy array', plan, layout)
}

/** As `numpyExpression`, with `rearrange` for every reshape and transposition. */
export function einopsExpression(plan: Plan, layout: Layout): string {
  const [code, steps] = [new Snippet(), stepsOf(plan, layout)]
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
    flatten(code, plan, layout)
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
  return code.finish('a numpy array', plan, layout)
}

function dtypeName(dtype: DType): string {
  if (dtype === 'bool') return 'bool'
  return dtype === 'bfloat16' ? 'ml_dtypes.bfloat16' : `np.${dtype}`
}

function flatten(code: Snippet, plan: Plan, layout: Layout): void {
  code.value += '.ravel()'
  if (!plan.recipe.asDtype) return
  const { dtype, bigEndian } = plan.recipe.asDtype
  code.dropPartialElement(plan, layout)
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

function selectAndMove(code: Snippet, steps: Steps, { recipe: { to, cast } }: Plan): void {
  code.select(steps.selections)
  if (cast) code.value += `.astype(${dtypeName(cast)}${to ? ', order="C"' : ''})`
  else if (to) code.value += '.copy()'
}
