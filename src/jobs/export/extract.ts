import { dimKind } from '../../core/tensor/dim-names.ts'
import { gather } from '../../core/kernels/gather.ts'
import { makeView } from '../../core/tensor/view.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { applyRecipe, type Order } from '../../core/recipe/apply.ts'
import { hasBlueFirst, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { npyFile } from '../../formats/writers/npy.ts'

/** One row after the recipe, as a .npy file. */
export function rowAsNpy(tensor: Tensor, recipe: Recipe, order: Order): Uint8Array[] {
  if (tensor.padded) throw new UserError("The row's frames differ in shape, so they make no one array")
  return npyFile(applyRecipe(tensor, recipe, order))
}

const isTransposed = ({ dimNames }: Tensor): boolean => dimKind(dimNames?.[0] ?? '') === 'W'

/** One row after the recipe, as the viewer first shows it. Grey that a PNG can hold keeps its exact values. */
export async function rowAsPng(tensor: Tensor, recipe: Recipe, order: Order): Promise<Uint8Array[]> {
  const [{ renderPicture }, { encodePng }] = await Promise.all([
    import('../../core/render/picture.ts'),
    import('../../formats/images/png.ts'),
  ])
  const plan = planRecipe(tensor, recipe)
  const result = { ...applyRecipe(tensor, recipe, order), permutation: null }
  if (result.shape.length === 2 && ['uint8', 'uint16'].includes(result.dtype) && !result.valid && !isTransposed(result))
    return [encodePng(result)]
  const { width, height, rgba } = hasBlueFirst(plan)
    ? renderPicture(tensor, plan)
    : renderPicture(result, planRecipe(result, {}))
  const hasAlpha = result.shape.includes(4) || rgba.some((value, index) => index % 4 === 3 && value < 255)
  const view = makeView('uint8', [height, width, hasAlpha ? 4 : 3], [width * 4, 4, 1])
  return [encodePng({ ...view, bytes: gather(bytesOf(rgba), view) })]
}
