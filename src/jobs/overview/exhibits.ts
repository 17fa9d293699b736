import type { Exhibit, Shown } from '../../core/doctor/finding.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import { layOver } from '../../core/render/annotations/over.ts'
import { drawRegion, type Raster, wholeRegion } from '../../core/render/draw.ts'
import { DEFAULT_LOOK, type Look } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { renderThumbnail } from '../../core/render/thumbnail.ts'
import { valuesOf } from '../../core/render/values.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'

/** Enough to follow a mask's outline, and to see the picture under it. */
const MASK_OPACITY = 0.55
const LABELS: Look = { ...DEFAULT_LOOK, map: 'labels', markClipped: false }

/** A row of any split to draw. */
export type Picture = Omit<Exhibit, 'caption'> & { isMask?: boolean }

function withMask(picture: Raster, mask: Tensor, { recipe = {} }: Shown): Raster {
  const plan = planRecipe(mask, recipe)
  const scene = sceneOf(plan, LABELS, 'picture')
  const { x, y } = wholeRegion(scene)
  const region = { x: { ...x, pixels: picture.width }, y: { ...y, pixels: picture.height } }
  const over = drawRegion(valuesOf(mask, plan), scene, LABELS, region, { clearZero: true })
  return layOver(picture, over, MASK_OPACITY)
}

/** At most `size` pixels a side, or a word where there is nothing to draw. */
export async function drawExhibit(
  picture: Picture,
  size: number,
  read: (shown: Shown) => Promise<Tensor | null>,
): Promise<Raster | string> {
  const { recipe = {}, range, overlay, isMask } = picture
  const tensor = await read(picture)
  if (!tensor) return 'null'
  const look: Look = range ? { ...DEFAULT_LOOK, range: 'fixed', fixed: range } : isMask ? LABELS : DEFAULT_LOOK
  const drawn = renderThumbnail(tensor, planRecipe(tensor, recipe), look, size)
  const mask = overlay && (await read(overlay))
  return mask && typeof drawn !== 'string' ? withMask(drawn, mask, overlay) : drawn
}
