import type { Exhibit, Shown } from '../../core/doctor/finding.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import { layOver } from '../../core/render/annotations/over.ts'
import { pixelOf } from '../../core/render/colours.ts'
import { drawRegion, type Raster, wholeRegion } from '../../core/render/draw.ts'
import { markEvery } from '../../core/render/lone.ts'
import { DEFAULT_LOOK, type Look } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { renderThumbnail, type Thumbnail } from '../../core/render/thumbnail.ts'
import { valuesOf } from '../../core/render/values.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'

/** A mask is judged by its outline, so its inside lets the picture through. */
const MASK_OPACITY = 0.3
const OUTLINE_OPACITY = 0.85
/** The outline's width, of the picture's longer side. */
const OUTLINE_SHARE = 1 / 100
/** How far a lone NaN's mark reaches, likewise: a single pixel of it would go unseen. */
const LONE_SHARE = 1 / 40
const LABELS: Look = { ...DEFAULT_LOOK, map: 'labels', markClipped: false }

/** A row of any split to draw. */
export type Picture = Omit<Exhibit, 'caption'> & { isMask?: boolean; hasNaN?: boolean }

/** White, just inside each label's edge, on a clear ground. */
function outlineOf({ width, height, rgba }: Raster): Raster {
  const labels = new Int32Array(rgba.buffer)
  const reach = Math.ceil(Math.max(width, height) * OUTLINE_SHARE)
  const within = (at: number, size: number): number => Math.max(0, Math.min(size - 1, at))
  const labelAt = (x: number, y: number): number => labels[within(y, height) * width + within(x, width)]
  const white = pixelOf('white')
  const outline = labels.map((label, at) => {
    const x = at % width
    const y = Math.floor(at / width)
    const isEdge = [-reach, reach].some((by) => labelAt(x + by, y) !== label || labelAt(x, y + by) !== label)
    return isEdge && rgba[4 * at + 3] > 0 ? white : 0
  })
  return { width, height, rgba: new Uint8ClampedArray(outline.buffer) }
}

function withMask(picture: Raster, mask: Tensor, { recipe = {} }: Shown): Raster {
  const plan = planRecipe(mask, recipe)
  const scene = sceneOf(plan, LABELS, 'picture')
  const { x, y } = wholeRegion(scene)
  const region = { x: { ...x, pixels: picture.width }, y: { ...y, pixels: picture.height } }
  const over = drawRegion(valuesOf(mask, plan), scene, LABELS, region, { clearZero: true })
  return layOver(layOver(picture, over, MASK_OPACITY), outlineOf(over), OUTLINE_OPACITY)
}

function widenLoneMarks(drawn: Raster, tensor: Tensor, plan: Plan, look: Look, size: number): void {
  if (plan.logical.shape.length < 2) return
  const scene = sceneOf(plan, look, 'picture')
  const side = Math.max(drawn.width, drawn.height)
  if (!scene.isWaves)
    markEvery(valuesOf(tensor, plan), scene, wholeRegion(scene, size), drawn, Math.round(side * LONE_SHARE))
}

/** A picture, or a word where there is nothing to draw. `layout` is the logical shape and dtype, which no picture shows. */
export type DrawnExhibit = Thumbnail & { layout?: string }

/** At most `size` pixels a side. */
export async function drawExhibit(
  picture: Picture,
  size: number,
  read: (shown: Shown) => Promise<Tensor | null>,
): Promise<DrawnExhibit> {
  const { recipe = {}, range, overlay, isMask, hasNaN } = picture
  const tensor = await read(picture)
  if (!tensor) return { text: 'null' }
  const look: Look = range ? { ...DEFAULT_LOOK, range: 'fixed', fixed: range } : isMask ? LABELS : DEFAULT_LOOK
  const plan = planRecipe(tensor, recipe)
  const drawn = renderThumbnail(tensor, plan, look, size)
  if (typeof drawn === 'string') return { text: drawn }
  if (hasNaN) widenLoneMarks(drawn, tensor, plan, look, size)
  const mask = overlay && (await read(overlay))
  const layout = `${plan.logical.shape.join('×')} ${plan.output.dtype}`
  return { ...(mask ? withMask(drawn, mask, overlay) : drawn), layout }
}
