import { UserError } from '../errors.ts'
import { checkSize, LIMITS } from '../limits.ts'
import type { Plan } from '../recipe/plan.ts'
import { elementCount, type Tensor } from '../tensor/tensor.ts'
import { formatShape } from '../text/format.ts'
import { drawRegion, type Raster, wholeRegion } from './draw.ts'
import { DEFAULT_LOOK, type Look } from './look.ts'
import { type Arrangement, sceneOf } from './scene.ts'
import { summaryOf } from './statistics.ts'
import { storedNoData, valuesOf } from './values.ts'

/** What the preview shows, at one pixel an element. */
export function renderPicture(
  tensor: Tensor,
  plan: Plan,
  look: Look = DEFAULT_LOOK,
  arrangement: Arrangement = 'picture',
): Raster {
  const scene = sceneOf(plan, look, arrangement)
  if (elementCount(scene.shape) === 0)
    throw new UserError(`The row is empty (${formatShape(scene.shape)}), so it makes no picture`)
  checkSize('The picture', scene.width * scene.height * 4, LIMITS.tensorBytes)
  const values = valuesOf(tensor, plan)
  const summary = summaryOf(values, storedNoData(values.view.dtype, look.noData))
  const { width, height, rgba } = drawRegion(values, scene, look, wholeRegion(scene), { summary })
  return { width, height, rgba }
}
