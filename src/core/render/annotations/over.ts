import { pixelOf } from '../colours.ts'
import type { Raster } from '../draw.ts'
import type { PlacedShape, Size } from './shapes.ts'

/** In pixels of a thumbnail, which has two for each of the screen's. */
const STROKE = 3

/** The picture with `over` on it, at the size of `over`. */
export function layOver(picture: Raster, over: Raster, opacity: number): Raster {
  const { width, height } = over
  const from = new Int32Array(picture.rgba.buffer)
  const nearest = (at: number, size: number, own: number): number => Math.floor(((at + 0.5) * own) / size)
  const stretched = new Int32Array(width * height).map((_, at) => {
    const row = nearest(Math.floor(at / width), height, picture.height)
    return from[row * picture.width + nearest(at % width, width, picture.width)]
  })
  const rgba = new Uint8ClampedArray(stretched.buffer)
  for (let at = 0; at < rgba.length; at++) {
    const target = at % 4 < 3 ? over.rgba[at] : 255
    rgba[at] += (target - rgba[at]) * opacity * (over.rgba[at | 3] / 255)
  }
  return { width, height, rgba }
}

/** Frames on a clear ground, without their names. A point is a frame so small that it is full. */
export function rasterOfShapes(shapes: PlacedShape[], { width, height }: Size): Raster {
  const pixels = new Int32Array(width * height)
  const ends = (start: number, size: number, total: number): number[] => {
    const reach = size === 0 ? STROKE : 0
    const [low, high] = [Math.min(start, start + size), Math.max(start, start + size)]
    return [Math.round(low * total) - reach, Math.round(high * total) + reach]
  }
  for (const { box, colour } of shapes) {
    const pixel = pixelOf(colour)
    const [[left, right], [top, bottom]] = [ends(box.left, box.width, width), ends(box.top, box.height, height)]
    for (let y = Math.max(0, top); y < Math.min(height, bottom); y++) {
      const fill = (from: number, to: number): void =>
        void pixels.subarray(y * width, (y + 1) * width).fill(pixel, Math.max(0, from), Math.max(0, to))
      fill(left, y < top + STROKE || y >= bottom - STROKE ? right : left + STROKE)
      fill(right - STROKE, right)
    }
  }
  return { width, height, rgba: new Uint8ClampedArray(pixels.buffer) }
}
