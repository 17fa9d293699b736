import { elementOffset, stepAlong } from '../tensor/view.ts'
import { type Mark, markOf, MARKS, pixelOf } from './colours.ts'
import type { Raster, Region, Span } from './draw.ts'
import { type Scene, tileCorner, tileIndex, withChannels } from './scene.ts'
import type { Values } from './values.ts'

/** A marked element, at its pixel of the scene. */
export interface Spot {
  x: number
  y: number
  mark: Mark
}

/** With more of one kind in view, they are an area, and can be seen as they are. */
const MOST_LONE = 32

/**
 * Marks the pixel of every element in the region that is not finite, also those that a shrunken drawing passed over.
 * Gives the kinds that it met, and the elements of the rare kinds, whose marks it widens by `reach` pixels.
 */
export function markEvery(
  values: Values,
  scene: Scene,
  region: Region,
  { width, height, rgba }: Raster,
  reach = 0,
): { marks: Mark[]; lone: Spot[] } {
  const out = new Int32Array(rgba.buffer)
  const kinds = new Map<Mark, { pixel: number; spots: Spot[] }>()
  const pixelIn = ({ first, count, pixels }: Span, at: number): number =>
    Math.floor(((at - first + 0.5) * pixels) / count)
  visitOdd(values, scene, region, (x, y, mark) => {
    if (!kinds.has(mark)) kinds.set(mark, { pixel: pixelOf(MARKS[mark].colour), spots: [] })
    const { pixel, spots } = kinds.get(mark)!
    out[pixelIn(region.y, y) * width + pixelIn(region.x, x)] = pixel
    if (spots.length <= MOST_LONE) spots.push({ x, y, mark })
  })

  const lone = [...kinds.values()].flatMap(({ spots }) => (spots.length <= MOST_LONE ? spots : []))
  for (const spot of lone) {
    const x = pixelIn(region.x, spot.x)
    const y = pixelIn(region.y, spot.y)
    for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++) {
      const line = out.subarray(row * width, (row + 1) * width)
      line.fill(kinds.get(spot.mark)!.pixel, Math.max(0, x - reach), x + reach + 1)
    }
  }
  return { marks: [...kinds.keys()], lone }
}

/** The indices of a tile's side, which starts at `corner`, that lie in a span. */
function overlap({ first, count }: Span, corner: number, size: number): { start: number; end: number } {
  return { start: Math.max(0, first - corner), end: Math.min(size, first + count - corner) }
}

function visitOdd(
  { view, read, valid }: Values,
  scene: Scene,
  region: Region,
  visit: (x: number, y: number, mark: Mark) => void,
): void {
  const step = (dim: number, at: number): number => (dim < 0 ? 0 : stepAlong(view, dim, at) - stepAlong(view, dim, 0))
  const columns = new Int32Array(scene.tile.width).map((_, x) => step(scene.x, x))
  const line = new Float64Array(columns.length)
  for (let tile = 0; tile < scene.tile.count; tile++) {
    const corner = tileCorner(scene, tile)
    const across = overlap(region.x, corner.x, scene.tile.width)
    const down = overlap(region.y, corner.y, scene.tile.height)
    if (across.start >= across.end) continue
    const offsets = columns.subarray(across.start, across.end)
    for (const index of withChannels(scene, tileIndex(scene, tile))) {
      for (let y = down.start; y < down.end; y++) {
        const base = elementOffset(view, index) + step(scene.y, y)
        read(base, offsets, line)
        for (let i = 0; i < offsets.length; i++) {
          if (Number.isFinite(line[i])) continue
          visit(corner.x + across.start + i, corner.y + y, markOf(line[i], valid?.[base + offsets[i]]))
        }
      }
    }
  }
}
