import { extent } from 'd3-array'
import { mediaOf } from '../media.ts'
import { isEmptyRecipe } from '../recipe/flags.ts'
import type { Plan } from '../recipe/plan.ts'
import { DTYPES } from '../tensor/dtype.ts'
import { elementCount, type Tensor } from '../tensor/tensor.ts'
import { pixelOf } from './colours.ts'
import { drawRegion, type Raster, wholeRegion } from './draw.ts'
import { textReader } from './exact.ts'
import { traceLines } from './lines.ts'
import { markEvery } from './lone.ts'
import { type Look, shareOf } from './look.ts'
import { widened } from './range.ts'
import { sceneOf } from './scene.ts'
import { storedNoData, type Values, valuesOf } from './values.ts'

/** Shows on a light and on a dark page. */
const SPARKLINE = '#6b83f0'
const SPARKLINE_ELEMENTS = 2 ** 16
/** A thumbnail of a row up to this size keeps every NaN, and one that stands alone gets a few pixels on each side. */
const SEARCHED_ELEMENTS = 2 ** 22
const LONE_REACH = 2

/** A picture of at most `size` pixels a side, or a word or number where there is nothing to draw. */
export function renderThumbnail(tensor: Tensor, plan: Plan, look: Look, size: number): Raster | string {
  const values = valuesOf(tensor, plan)
  const { shape } = values.view
  if (elementCount(shape) === 0) return 'empty'
  if (shape.length === 0) return textReader(values)([])
  if (shape.length === 1) {
    const isStored = tensor.dtype === 'uint8' && isEmptyRecipe(plan.recipe)
    return (isStored && mediaOf(tensor.bytes)?.format) || sparkline(values, plan, look, size)
  }
  const scene = sceneOf(plan, look, 'picture')
  if (scene.isWaves) return sparkline(values, plan, look, size)
  const region = wholeRegion(scene, size)
  const { width, height, rgba } = drawRegion(values, scene, { ...look, markClipped: false }, region)
  if (width < scene.width && DTYPES[values.view.dtype].kind === 'float' && elementCount(shape) <= SEARCHED_ELEMENTS)
    markEvery(values, scene, region, { width, height, rgba }, LONE_REACH)
  return { width, height, rgba }
}

function sparkline(values: Values, plan: Plan, look: Look, width: number): Raster {
  const scene = sceneOf(plan, look, 'line')
  const { x: span } = wholeRegion(scene, width)
  const [{ low, high }] = traceLines(
    values,
    scene,
    span,
    storedNoData(values.view.dtype, look.noData),
    SPARKLINE_ELEMENTS,
  )
  const height = Math.ceil(width * 0.6)
  const [min = NaN, max = NaN] = extent([...low, ...high])
  const range = widened(min, max)
  const rowOf = (value: number): number => Math.round((1 - shareOf(value, range)) * (height - 1))
  const [pixels, colour] = [new Int32Array(width * height), pixelOf(SPARKLINE)]
  for (let x = 0; x < width; x++) {
    // Each column reaches to the one before it, which joins them into a line.
    const [at, before] = [x, Math.max(0, x - 1)].map((column) => Math.floor((column * span.pixels) / width))
    const [from, to] = [Math.max(high[at], low[before]), Math.min(low[at], high[before])].map(rowOf)
    for (let y = from; y <= to; y++) pixels[y * width + x] = colour
  }
  return { width, height, rgba: new Uint8ClampedArray(pixels.buffer) }
}

/** `isUnread` tells a row that could not be fetched, and may be tried again, from one that cannot be drawn. */
export type Thumbnail = Raster | { text: string; error?: string; isUnread?: true }
