import { group } from 'd3-array'
import type { RowFigures } from '../../core/stats/row-figures.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { moving } from '../../jobs/pool/remote.ts'
import { type CellText, readCellTexts } from '../../jobs/table/cell-texts.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { RowQuery } from '../../jobs/table/query.ts'
import { type ShapeTally, tallyShapes } from '../../jobs/table/shapes.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'
import { withPool } from '../pool.ts'
import { type OfScan, sessionOf } from '../scans.ts'

export async function cellTexts(
  request: OfDataset & { cells: { field: TableField; row: number }[] },
  context: Context,
): Promise<CellText[]> {
  const { cells } = request
  const dataset = datasetOf(request)
  const reads = Array.from(
    group(cells, ({ field }) => field),
    async ([field, members]) => {
      const rows = members.map(({ row }) => row)
      return [field, await readCellTexts(dataset, field, rows, context)] as const
    },
  )
  const texts = new Map(await Promise.all(reads))
  return cells.map(({ field, row }) => texts.get(field)!.get(row)!)
}

/** The figures of rows come from the scan, in which the data set is called `member`. */
export async function orderRows(
  query: OfDataset & OfScan & RowQuery & { member: string; edits: ColumnEdit[] },
  context: Context,
): Promise<Uint32Array | null> {
  const dataset = datasetOf(query)
  const { queryOrder } = await import('../../jobs/table/order.ts')
  const measure = async (column: string): Promise<RowFigures> => {
    const session = await sessionOf(query)
    return withPool((executor) => session.wholeFigures(query.member, column, query.edits, executor, context))
  }
  const order = await queryOrder(dataset, query, context, measure)
  return order && moving(order, [order.buffer])
}

export function countShapes(request: OfDataset & { column: string }, context: Context): Promise<ShapeTally> {
  return tallyShapes(datasetOf(request), request.column, context)
}
