import { describeRow, statements } from '../../core/codegen/expressions.ts'
import { NUMPY } from '../../core/codegen/numpy.ts'
import { floatText } from '../../core/codegen/snippet.ts'
import { UserError } from '../../core/errors.ts'
import { type DType, DTYPES } from '../../core/tensor/dtype.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { bound, type Code, code, indented } from './literal.ts'

/** The body of the Python function that moves a row's elements. `sample` is the layout of one row. */
export function recipeBody(recipe: Recipe, sample: Layout, flattens = false): string {
  const moves = { ...recipe, scale: undefined, shift: undefined, round: undefined, cast: undefined }
  const linesFor = (row: Layout): string[] => {
    const plan = planRecipe(row, moves)
    // bfloat16 is held as its bits, which spares the script a library.
    const steps = statements(NUMPY, plan, row, 'y', flattens ? '.ravel()' : '')
    return [...guards(recipe, row), ...steps.map((line) => line.replace('ml_dtypes.bfloat16', 'np.uint16')), 'return y']
  }
  const kinds = picturesLike(sample, recipe)
  const lines = kinds
    ? [`if x.ndim == ${kinds.grey.shape.length}:`, indented(linesFor(kinds.grey).join('\n')), ...linesFor(kinds.colour)]
    : linesFor(sample)
  return [`# x: one row in logical order, here ${describeRow(sample)}`, ...lines].join('\n')
}

/** A column of pictures may mix grey and colour, and a recipe that goes by their names may fit both. */
function picturesLike(sample: Layout, recipe: Recipe): { grey: Layout; colour: Layout } | null {
  const names = sample.impliedNames?.filter((name) => name !== 'C')
  if (!names || sample.dimNames || recipe.as || !planRecipe(sample, recipe).input.dimNames) return null
  const grey = { ...sample, shape: sample.shape.slice(0, names.length), impliedNames: names }
  const colour = { ...sample, shape: [...grey.shape, sample.shape[names.length] ?? 3], impliedNames: [...names, 'C'] }
  try {
    for (const picture of [grey, colour]) planRecipe(picture, recipe)
    return { grey, colour }
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

/** `convert` works a recipe out for each row; the expression is for the sample's rank and, with strides, its dtype. */
function guards(
  { skipBytes = 0, as, asDtype, strides, offset, take = [], flip = [], to }: Recipe,
  { shape, dtype }: Layout,
): string[] {
  const checks: string[] = []
  const countsFromEnd = [...take.map(({ dim }) => dim), ...flip].some((dim) => typeof dim === 'number' && dim < 0)
  if (!as?.sizes && !asDtype && !skipBytes && (as || to || countsFromEnd))
    checks.push(`require(x.ndim == ${shape.length}, "rank ${shape.length}", x)`)
  if (skipBytes && !asDtype) checks.push(`require(x.dtype == "${dtype.replace('bfloat', 'uint')}", "${dtype}", x)`)
  else if (strides || (asDtype && offset !== undefined))
    checks.push(`require(x.itemsize == ${DTYPES[dtype].size}, "${dtype}", x)`)
  if (skipBytes) checks.push(`require(x.nbytes >= ${skipBytes}, "at least ${skipBytes} bytes", x)`)
  if (as?.sizes?.includes(-1) && (strides || offset !== undefined)) {
    // numpy would give an empty array for a row with no room for even one step.
    const sizes = as.sizes.map(Math.abs)
    const last = strides
      ? sizes.reduce((reach, size, dim) => reach + Math.max(0, (size - 1) * strides[dim]), 0)
      : sizes.reduce((count, size) => count * size) - 1
    const least = skipBytes + ((offset ?? 0) + last + 1) * DTYPES[asDtype?.dtype ?? dtype].size
    checks.push(`require(x.nbytes >= ${least}, "at least ${least} bytes", x)`)
  }
  return checks
}

/** The `rescale` and `cast` of the script's `Step`. */
export function valueFunctions(plan: Plan): { rescale?: Code; cast?: Code } {
  const { recipe, arithmetic, logical, output } = plan
  const { scale, shift, round, cast } = recipe
  if (!scale && !shift && !round) return { cast: cast && castFunction(logical.dtype, cast) }
  const numbers = (values?: number[]): Code | undefined => values && code(`[${values.map(floatText).join(', ')}]`)
  const isBfloat = logical.dtype === 'bfloat16'
  const isCast = Boolean(cast) || isBfloat
  const rescale = bound('rescaled', {
    scale: numbers(scale),
    shift: numbers(shift),
    axis: arithmetic?.channel ?? undefined,
    rounds: round,
    wide: isCast || undefined,
  })
  return {
    rescale: isBfloat ? code(`lambda y: ${rescale.source}(from_bfloat16(y))`) : rescale,
    cast: isCast ? castFunction('float64', output.dtype) : undefined,
  }
}

/** The Python for `--cast`, on values of the dtype `from`. */
function castFunction(from: DType, to: DType): Code | undefined {
  if (from === 'bfloat16' && to === 'bfloat16') return undefined
  const values = from === 'bfloat16' ? 'from_bfloat16(y)' : 'y'
  if (to === 'bfloat16') return code('to_bfloat16')
  if (DTYPES[to].kind.endsWith('int')) return code(`lambda y: to_integer(${values}, "${to}")`)
  return code(`lambda y: ${values}.astype("${to}")`)
}
