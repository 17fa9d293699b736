import { group } from 'd3-array'
import type { Context } from '../../formats/context.ts'
import { moving } from '../../jobs/pool/remote.ts'
import { type CellText, readCellTexts } from '../../jobs/table/cell-texts.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { RowQuery } from '../../jobs/table/query.ts'
import { type ShapeTally, tallyShapes } from '../../jobs/table/shapes.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'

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

export async function orderRows(query: OfDataset & RowQuery, context: Context): Promise<Uint32Array | null> {
  const dataset = datasetOf(query)
  const { queryOrder } = await import('../../jobs/table/order.ts')
  const order = await queryOrder(dataset, query, context)
  return order && moving(order, [order.buffer])
}

export function countShapes(request: OfDataset & { column: string }, context: Context): Promise<ShapeTally> {
  return tallyShapes(datasetOf(request), request.column, context)
}
