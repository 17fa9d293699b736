import type { Context } from '../../formats/context.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readShapes } from '../../dataset/rows.ts'
import { shapeKey } from './query.ts'

export interface ShapeTally {
  /** The commonest first. A null shape stands for null and invalid rows. */
  shapes: { shape: number[] | null; count: number }[]
  distinct: number
}

const LISTED_SHAPES = 200
const STEP = { least: 64, most: 2 ** 16, ms: 100 }

export async function scanShapes(
  dataset: Dataset,
  column: string,
  visit: (shape: number[] | null, key: string, row: number) => void,
  { signal, onProgress }: Context,
): Promise<void> {
  const total = dataset.info.rows
  // Steps grow while they are quick, so that progress shows whether rows are tiny or huge.
  for (let start = 0, step = STEP.least; start < total;) {
    onProgress?.({ label: `Reading the shapes of ${column}`, done: start, total, unit: 'rows' })
    const began = performance.now()
    const shapes = await readShapes(dataset, column, start, Math.min(start + step, total), { signal })
    let key = ''
    shapes.forEach((shape, index) => {
      if (index === 0 || shape !== shapes[index - 1]) key = shapeKey(shape)
      visit(shape, key, start + index)
    })
    start += shapes.length
    if (performance.now() - began < STEP.ms) step = Math.min(step * 2, STEP.most)
  }
}

export async function tallyShapes(dataset: Dataset, column: string, context: Context): Promise<ShapeTally> {
  const counts = new Map<string, ShapeTally['shapes'][number]>()
  const count = (shape: number[] | null, key: string): void => {
    if (!counts.has(key)) counts.set(key, { shape, count: 0 })
    counts.get(key)!.count++
  }
  await scanShapes(dataset, column, count, context)
  const shapes = [...counts.values()].sort((a, b) => b.count - a.count).slice(0, LISTED_SHAPES)
  return { shapes, distinct: counts.size }
}
