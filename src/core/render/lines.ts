import { elementCount } from '../tensor/tensor.ts'
import { elementOffset, stepAlong } from '../tensor/view.ts'
import { type Mark, markOf } from './colours.ts'
import type { Span } from './draw.ts'
import { type Scene, withChannels } from './scene.ts'
import type { Values } from './values.ts'

/** The least and greatest finite value under each pixel of a span; NaN where there is none. */
export interface Line {
  low: Float64Array
  high: Float64Array
  marks: { pixel: number; mark: Mark }[]
}

const PIECE = 4096

/** A line for each of the scene's channels. Every element counts, so a single spike shows, up to `limit` a line. */
export function traceLines(
  { view, read, valid }: Values,
  scene: Scene,
  span: Span,
  noData: number,
  limit: number,
): Line[] {
  if (elementCount(view.shape) === 0) return []
  const [buffer, values] = [new Int32Array(PIECE), new Float64Array(PIECE)]
  const count = Math.min(span.count, limit)
  const along = (at: number): number => (scene.x < 0 ? 0 : stepAlong(view, scene.x, at))
  return withChannels(scene, scene.at).map((index) => {
    const base = elementOffset(view, index) - along(0)
    const [low, high] = [new Float64Array(span.pixels).fill(NaN), new Float64Array(span.pixels).fill(NaN)]
    const marks: Line['marks'] = []
    for (let first = 0; first < count; first += PIECE) {
      const offsets = buffer.subarray(0, Math.min(PIECE, count - first))
      for (let i = 0; i < offsets.length; i++)
        offsets[i] = along(span.first + Math.floor(((first + i) * span.count) / count))
      read(base, offsets, values)
      for (let i = 0; i < offsets.length; i++) {
        const [value, pixel] = [values[i], Math.floor(((first + i) * span.pixels) / count)]
        if (value === noData) continue
        if (Number.isFinite(value)) {
          if (!(value >= low[pixel])) low[pixel] = value
          if (!(value <= high[pixel])) high[pixel] = value
        } else if (marks.at(-1)?.pixel !== pixel) {
          marks.push({ pixel, mark: markOf(value, valid?.[base + offsets[i]]) })
        }
      }
    }
    return { low, high, marks }
  })
}
