import type { Allocate } from '../buffers/allocate.ts'
import { messageOf, UserError } from '../errors.ts'
import { applyPlan, applyRecipe } from '../recipe/apply.ts'
import { isEmptyRecipe } from '../recipe/flags.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { elementsOf, numberReader } from '../tensor/dtype.ts'
import { movesDims } from '../tensor/permutation.ts'
import { type Run, sliceRun, type Tensor, type TensorRun } from '../tensor/tensor.ts'

/** A recipe that may turn A into B. */
export interface Fix {
  recipe: Recipe
  /**
   * After a scale or shift, what other arithmetic than ours may have left. For floats it is added to the tolerance.
   * An integer may be off by one where the value was this near to rounding the other way.
   */
  allowance: number
}

/** Rows in logical order, after a fix, with the rows that they were made from. */
export interface Fixed {
  run: Run
  source: Run
}

export function inLogicalOrder(run: Run, allocate?: Allocate): Run {
  if (run.kind !== 'tensors' || !movesDims(run.permutation)) return run
  return applyPlan(run, planRecipe(run, {}), 'logical', allocate)
}

/** As `convert` does it. A row that the recipe does not fit becomes an invalid one. */
export function applyFix(source: Run, fix: Fix | null, allocate?: Allocate): Fixed[] {
  if (source.kind !== 'tensors' || !fix || isEmptyRecipe(fix.recipe))
    return [{ run: inLogicalOrder(source, allocate), source }]
  try {
    // The padding that lets such a row be shown is not data.
    if (source.padded) throw new UserError('The frames differ in shape')
    return [{ run: applyPlan(source, planRecipe(source, fix.recipe), 'logical', allocate), source }]
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    if (source.count === 1) return [{ run: { kind: 'invalid', count: 1, error: messageOf(error) }, source }]
    return Array.from({ length: source.count }, (_, row) => applyFix(sliceRun(source, row, row + 1), fix)[0])
  }
}

/** Whether each integer of `b` that is not the fix's own comes of a value at the very edge between the two. */
export function differsByRounding(source: TensorRun, fixed: Tensor, b: Tensor, { recipe, allowance }: Fix): boolean {
  const unrounded = applyRecipe(source, { ...recipe, round: false, cast: 'float64' }, 'logical')
  const readA = numberReader(fixed.dtype, fixed.bytes)
  const readB = numberReader(b.dtype, b.bytes)
  return elementsOf('float64', unrounded.bytes).every((value, index) => {
    if (b.valid?.[index] === 0) return true
    const ours = readA(index)
    const theirs = readB(index)
    // Beyond this, two integers may be one float.
    if (!Number.isSafeInteger(theirs)) return false
    if (ours === theirs) return true
    const edge = recipe.round ? (ours + theirs) / 2 : Math.abs(ours) > Math.abs(theirs) ? ours : theirs
    return !Number.isInteger(value) && Math.abs(value - edge) <= allowance
  })
}
