import { type Plan, planRecipe } from '../recipe/plan.ts'
import { elementCount } from '../tensor/tensor.ts'
import { elementOffset, rowMajorStrides, stepAlong, type View } from '../tensor/view.ts'
import type { Box } from './exact.ts'
import { type Scene, tileCorner, tileIndex, withChannels } from './scene.ts'

/** The index in the stored shape of the element at a logical index. */
export function physicalIndex({ stored, recipe }: Plan, index: number[]): number[] {
  // Typed strides may overlap, so the element's offset cannot tell. The same selection from a dense tensor can.
  const { shape } = stored.view
  const { take, flip, to, keepLogical } = recipe
  const layout = { dtype: 'uint8' as const, shape, dimNames: stored.dimNames, permutation: stored.permutation }
  const position = elementOffset(planRecipe(layout, { take, flip, to, keepLogical }).logical, index)
  return rowMajorStrides(shape).map((stride, dim) => Math.floor(position / stride) % shape[dim])
}

const MAX_FOUND = 256
const MAX_LINES = 2 ** 18

/** The pixels that show any of these elements. A view may show an element many times; the first few are given. */
export function pixelsShowing(view: View, scene: Scene, elements: number[]): Box[] {
  const found: Box[] = []
  if (elementCount(view.shape) === 0) return found
  const { width, height, count } = scene.tile
  const step = (dim: number, index: number): number =>
    dim < 0 ? 0 : stepAlong(view, dim, index) - stepAlong(view, dim, 0)
  const [stride, picks] = [view.strides[scene.x] ?? 0, view.picks[scene.x]]
  const columnAt = (distance: number): number =>
    picks ? picks.indexOf(picks[0] + distance / stride) : distance / stride

  for (let tile = 0; tile < count && tile * height < MAX_LINES; tile++) {
    const corner = tileCorner(scene, tile)
    for (const index of withChannels(scene, tileIndex(scene, tile))) {
      const base = elementOffset(view, index)
      for (let row = 0; row < height && found.length < MAX_FOUND; row++) {
        for (const element of elements) {
          const distance = element - base - step(scene.y, row)
          const column = distance === 0 ? 0 : columnAt(distance)
          if (!Number.isInteger(column) || column < 0 || column >= width) continue
          found.push({ left: corner.x + column, top: corner.y + row, width: stride === 0 ? width : 1, height: 1 })
        }
      }
    }
  }
  return found
}
