import { type Layout, layoutOf } from '../../core/tensor/tensor.ts'
import { indexAhead } from '../../dataset/index-ahead.ts'
import { readShapes } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import { cachedTensor, type Cell, datasetOf } from '../datasets.ts'

/** How far to look for a row that is not null. */
const SEARCHED_ROWS = 4096

/** Null for a null row. */
export async function layout(cell: Cell, context: Context): Promise<Layout | null> {
  const tensor = await cachedTensor(cell, context)
  return tensor && layoutOf(tensor)
}

/** The first row that is not null, or row 0 if there is none near the start. */
export async function firstTensor(
  request: Omit<Cell, 'row'>,
  context: Context,
): Promise<{ row: number; layout: Layout | null }> {
  const dataset = datasetOf(request)
  const first = await layout({ ...request, row: 0 }, context)
  const limit = first ? 0 : Math.min(dataset.info.rows, SEARCHED_ROWS)
  for (let start = 1; start < limit; start *= 2) {
    const found = (await readShapes(dataset, request.column, start, Math.min(2 * start, limit), context)).findIndex(
      Boolean,
    )
    if (found >= 0) return { row: start + found, layout: await layout({ ...request, row: start + found }, context) }
  }
  return { row: 0, layout: first }
}

export function indexColumn(request: Omit<Cell, 'row'>, context: Context): Promise<void> {
  return indexAhead(datasetOf(request), request.column, context)
}
