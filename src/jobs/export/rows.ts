import { UserError } from '../../core/errors.ts'
import { sliceBounds } from '../../core/recipe/plan.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import { resolveRow } from '../../dataset/rows.ts'
import type { RowChoice } from './request.ts'

/** Ascending row numbers, without a list of them where a rule will do. */
export interface RowSelection {
  count: number
  at(index: number): number
}

export function rowRange(start: number, count: number, step = 1): RowSelection {
  return { count, at: (index) => start + index * step }
}

export function selectRows(info: DatasetInfo, choice: RowChoice = { slice: [null, null, null] }): RowSelection {
  if ('slice' in choice) {
    const [start, step, count] = sliceBounds(choice.slice, info.rows)
    if (step < 0) throw new UserError("Rows keep the file's order, so their step cannot be negative")
    return rowRange(start, count, step)
  }
  const rows = Float64Array.from(choice.indices, (row) => resolveRow(info, row))
  if (rows.some((row, index) => index > 0 && row <= rows[index - 1])) {
    throw new UserError("Rows keep the file's order, so list them in ascending order, each once")
  }
  return { count: rows.length, at: (index) => rows[index] }
}

/** How many of the selected rows come before `row`. */
export function countBefore(selection: RowSelection, row: number): number {
  let [low, high] = [0, selection.count]
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (selection.at(middle) < row) low = middle + 1
    else high = middle
  }
  return low
}

export function within(selection: RowSelection, start: number, end: number): RowSelection {
  const first = countBefore(selection, start)
  return { count: countBefore(selection, end) - first, at: (index) => selection.at(first + index) }
}
