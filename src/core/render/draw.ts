import { elementCount } from '../tensor/tensor.ts'
import { elementOffset, stepAlong, type View } from '../tensor/view.ts'
import type { Mark } from './colours.ts'
import type { Box } from './exact.ts'
import type { Look, Range } from './look.ts'
import { type Brush, MARK_NAMES, paint } from './paint.ts'
import { rangesFor } from './range.ts'
import { type Scene, tileIndex, withChannels } from './scene.ts'
import type { Summary } from './statistics.ts'
import { storedNoData, type Values } from './values.ts'

/** `count` of a scene's pixels from `first` along one axis, drawn as `pixels`. With fewer, the nearest are taken. */
export interface Span {
  first: number
  count: number
  pixels: number
}

export interface Region {
  x: Span
  y: Span
}

export interface Raster {
  width: number
  height: number
  rgba: Uint8ClampedArray<ArrayBuffer>
}

export interface Drawing extends Raster {
  /** The range of each channel of the first tile drawn. */
  ranges: Range[]
  marks: Mark[]
}

export interface DrawOptions {
  /** The row's summary, if it is at hand. */
  summary?: Summary | null
  clearZero?: boolean
}

export function boxOf({ x, y }: Region): Box {
  return { left: x.first, top: y.first, width: x.count, height: y.count }
}

/** The whole scene, scaled down if its longer side is above `limit`. */
export function wholeRegion({ width, height }: Pick<Scene, 'width' | 'height'>, limit = Infinity): Region {
  const scale = Math.min(1, limit / Math.max(width, height))
  const span = (count: number): Span => ({ first: 0, count, pixels: count && Math.max(1, Math.round(count * scale)) })
  return { x: span(width), y: span(height) }
}

/** Takes time for the output's pixels only, however large the tensor. */
export function drawRegion(
  values: Values,
  scene: Scene,
  look: Look,
  region: Region,
  options: DrawOptions = {},
): Drawing {
  const [width, height] = [region.x.pixels, region.y.pixels]
  const rgba = new Uint8ClampedArray(width * height * 4)
  if (elementCount(scene.shape) === 0) return { width, height, rgba, ranges: [], marks: [] }

  const { view } = values
  const { tile } = scene
  const noData = storedNoData(view.dtype, look.noData)
  const ranges = rangesFor(values, scene, look, noData, options.summary ?? null)
  const inks = scene.mode === 'cmyk'
  const brush: Brush = {
    values,
    map: scene.map,
    noData,
    slack: ranges.slack,
    clearZero: !!options.clearZero,
    inks,
    marks: 0,
  }
  const out = new Int32Array(rgba.buffer)
  const across = crossings(view, scene.x, region.x, tile.width, tile.gap)
  let firstRanges: Range[] | undefined
  for (const down of crossings(view, scene.y, region.y, tile.height, tile.gap)) {
    for (const along of across) {
      const number = down.tile * tile.columns + along.tile
      if (number >= tile.count) break
      const indices = withChannels(scene, tileIndex(scene, number))
      const patch = {
        bases: indices.map((index) => elementOffset(view, index)),
        ranges: indices.map((index, channel): Range =>
          channel < 3 || inks ? ranges.of(index) : opacityRange(view, ranges.of(index)),
        ),
        rows: down.offsets,
        columns: along.offsets,
        start: down.start * width + along.start,
        pitch: width,
      }
      paint(brush, patch, out)
      firstRanges ??= patch.ranges
    }
  }
  const marks = MARK_NAMES.filter((_, bit) => brush.marks & (1 << bit))
  return { width, height, rgba, ranges: firstRanges ?? [], marks }
}

/** Contrast is for the colours: a byte of opacity keeps its meaning. */
function opacityRange(view: View, range: Range): Range {
  return view.dtype === 'uint8' ? [0, 255] : range
}

interface Crossing {
  tile: number
  /** The first output pixel, and from there each one's distance in elements from the tile's corner. */
  start: number
  offsets: Int32Array
}

/** The tiles that a span passes through. */
function crossings(view: View, dim: number, span: Span, size: number, gap: number): Crossing[] {
  const offsets = new Int32Array(span.pixels)
  const runs: { tile: number; start: number; end: number }[] = []
  for (let pixel = 0; pixel < span.pixels; pixel++) {
    const at = span.first + Math.floor(((pixel + 0.5) * span.count) / span.pixels)
    const [tile, index] = [Math.floor(at / (size + gap)), at % (size + gap)]
    if (index >= size) continue
    if (dim >= 0) offsets[pixel] = stepAlong(view, dim, index) - stepAlong(view, dim, 0)
    if (runs.at(-1)?.tile !== tile) runs.push({ tile, start: pixel, end: pixel })
    runs.at(-1)!.end++
  }
  return runs.map(({ tile, start, end }) => ({ tile, start, offsets: offsets.subarray(start, end) }))
}
