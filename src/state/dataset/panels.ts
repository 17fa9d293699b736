import { elementCount } from '../../core/tensor/tensor.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'

export type PanelName = 'columns' | 'findings' | 'layout' | 'display' | 'memory' | 'rows'

interface Occasion {
  rows: number
  column: ColumnInfo | undefined
  isTime: boolean
}

/** No more elements than this hide no picture: the smallest in common use, scikit-learn's digits, has 64. */
const SHORT_VECTOR = 63

/** Whether it can matter in what order the elements are stored. */
function hasLayout({ cells, shape }: ColumnInfo): boolean {
  if (cells) return cells === 'bytes'
  return !shape || shape.length > 1 || elementCount(shape) > SHORT_VECTOR
}

/** Whether a panel is of use for this column. It goes by what the file declares, so that no row changes it. */
export function callsFor(panel: PanelName, { rows, column, isTime }: Occasion): boolean {
  if (panel === 'columns' || panel === 'findings') return true
  // The Time view shows every column, and has its own way through the rows.
  if (isTime) return false
  if (panel === 'rows') return rows > 1
  if (!column) return true
  // A picture of more than 8 bits needs a range.
  if (panel === 'display' && column.cells && column.dtype !== 'uint8') return true
  return hasLayout(column)
}
