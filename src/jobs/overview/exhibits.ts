import type { Exhibit, Shown } from '../../core/doctor/finding.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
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

function layOver({ width, height, rgba }: Raster, mask: Tensor, { recipe = {} }: Shown): void {
  const plan = planRecipe(mask, recipe)
  const scene = sceneOf(plan, LABELS, 'picture')
  const { x, y } = wholeRegion(scene)
  const region = { x: { ...x, pixels: width }, y: { ...y, pixels: height } }
  const over = drawRegion(valuesOf(mask, plan), scene, LABELS, region, { clearZero: true }).rgba
  for (let at = 0; at < rgba.length; at++) {
    if (at % 4 < 3) rgba[at] += (over[at] - rgba[at]) * MASK_OPACITY * (over[at | 3] / 255)
  }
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
  if (mask && typeof drawn !== 'string') layOver(drawn, mask, overlay)
  return drawn
}
