import type { Context } from '../../formats/context.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanShapes } from '../../dataset/rows.ts'
import { rowRange } from '../../dataset/selection.ts'
import { shapeKey } from './query.ts'

export interface ShapeTally {
  /** The commonest first. A null shape stands for null and invalid rows. */
  shapes: { shape: number[] | null; count: number }[]
  distinct: number
}

const LISTED_SHAPES = 200

export async function tallyShapes(dataset: Dataset, column: string, context: Context): Promise<ShapeTally> {
  const counts = new Map<string, ShapeTally['shapes'][number]>()
  let last: { shape: number[] | null; key: string } | undefined
  const count = (shape: number[] | null): void => {
    if (last?.shape !== shape) last = { shape, key: shapeKey(shape) }
    const { key } = last
    if (!counts.has(key)) counts.set(key, { shape, count: 0 })
    counts.get(key)!.count++
  }
  await scanShapes(dataset, column, rowRange(0, dataset.info.rows), count, context)
  const shapes = [...counts.values()].sort((a, b) => b.count - a.count).slice(0, LISTED_SHAPES)
  return { shapes, distinct: counts.size }
}
