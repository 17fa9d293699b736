import type { RowFigures } from '../../core/stats/row-figures.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import type { ColumnEdit } from '../export/request.ts'
import type { ScanReport } from '../scan/report.ts'

/** What the page is told of a collection. It can be posted. */
export interface Summary {
  report: ScanReport
  /** The edits that the rows were read through. */
  edits: ColumnEdit[]
  /** By data set, what each column declares after them, whether or not it was read. */
  declared: Map<string, ColumnInfo[]>
  /** By data set and column, a few rows to show. */
  shownRows: Map<string, Map<string, number[]>>
}

const SHOWN_ROWS = 4

/** From all over what was read, and not blank where any near them has something to see. */
export function rowsToShow({ count, row, std }: RowFigures): number[] {
  const parts = Math.min(SHOWN_ROWS, count)
  return Array.from({ length: parts }, (_, part) => {
    const first = Math.floor((part * count) / parts)
    const varied = std.subarray(first, Math.floor(((part + 1) * count) / parts)).findIndex((own) => own > 0)
    return row[first + Math.max(0, varied)]
  })
}
