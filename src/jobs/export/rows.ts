import { UserError } from '../../core/errors.ts'
import { sliceBounds } from '../../core/recipe/plan.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import { resolveRow } from '../../dataset/rows.ts'
import { rowList, rowRange, type RowSelection } from '../../dataset/selection.ts'
import type { RowChoice } from './request.ts'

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
  return rowList(rows)
}
