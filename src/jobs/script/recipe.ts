import { numpyExpression } from '../../core/codegen/numpy.ts'
import { type DType, DTYPES } from '../../core/tensor/dtype.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { type Code, code, indented } from './literal.ts'

/** The Python function for a recipe, up to its cast. `sample` is the layout of one row. */
export function recipeFunction(name: string, recipe: Recipe, sample: Layout): string {
  const expression = numpyExpression(planRecipe(sample, { ...recipe, cast: undefined }), sample)
  // bfloat16 is held as its bits, which spares the script a library.
  const lines = expression.replaceAll('ml_dtypes.bfloat16', 'np.uint16').split('\n')
  const [comment, ...steps] = lines.filter((line) => line && !line.startsWith('import '))
  const body = [comment, ...guards(recipe, sample), ...steps, 'return y']
  return `def ${name}(x: np.ndarray) -> np.ndarray:\n${indented(body.join('\n'))}`
}

/** `convert` works a recipe out for each row; the expression is for the sample's rank and, with strides, its dtype. */
function guards(
  { as, asDtype, strides, offset, take = [], flip = [], to }: Recipe,
  { shape, dtype }: Layout,
): string[] {
  const checks: string[] = []
  const countsFromEnd = [...take.map(({ dim }) => dim), ...flip].some((dim) => typeof dim === 'number' && dim < 0)
  if (!as?.sizes && !asDtype && (as || to || countsFromEnd))
    checks.push(`require(x.ndim == ${shape.length}, "rank ${shape.length}", x)`)
  if (strides || (asDtype && offset !== undefined))
    checks.push(`require(x.itemsize == ${DTYPES[dtype].size}, "${dtype}", x)`)
  if (as?.sizes?.includes(-1) && (strides || offset !== undefined)) {
    // numpy would give an empty array for a row with no room for even one step.
    const sizes = as.sizes.map(Math.abs)
    const last = strides
      ? sizes.reduce((reach, size, dim) => reach + Math.max(0, (size - 1) * strides[dim]), 0)
      : sizes.reduce((count, size) => count * size) - 1
    const least = ((offset ?? 0) + last + 1) * DTYPES[asDtype?.dtype ?? dtype].size
    checks.push(`require(x.nbytes >= ${least}, "at least ${least} bytes", x)`)
  }
  return checks
}

/** The Python for `--cast`, on values of the dtype `from`. */
export function castFunction(from: DType, to: DType): Code | undefined {
  if (from === 'bfloat16' && to === 'bfloat16') return undefined
  const values = from === 'bfloat16' ? 'from_bfloat16(y)' : 'y'
  if (to === 'bfloat16') return code('to_bfloat16')
  if (DTYPES[to].kind.endsWith('int')) return code(`lambda y: to_integer(${values}, "${to}")`)
  return code(`lambda y: ${values}.astype("${to}")`)
}
