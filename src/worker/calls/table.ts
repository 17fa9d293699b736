import type { Context } from '../../formats/context.ts'
import { moving } from '../../jobs/pool/remote.ts'
import { type CellText, readCellTexts } from '../../jobs/table/cell-texts.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { RowQuery } from '../../jobs/table/query.ts'
import { type ShapeTally, tallyShapes } from '../../jobs/table/shapes.ts'
import { currentDataset } from '../session.ts'

export async function cellTexts(
  { cells }: { cells: { field: TableField; row: number }[] },
  context: Context,
): Promise<CellText[]> {
  const dataset = currentDataset()
  const reads = Array.from(
    Map.groupBy(cells, ({ field }) => field),
    async ([field, members]) => {
      const rows = members.map(({ row }) => row)
      return [field, await readCellTexts(dataset, field, rows, context)] as const
    },
  )
  const texts = new Map(await Promise.all(reads))
  return cells.map(({ field, row }) => texts.get(field)!.get(row)!)
}

export async function orderRows(query: RowQuery, context: Context): Promise<Uint32Array | null> {
  const dataset = currentDataset()
  const { queryOrder } = await import('../../jobs/table/order.ts')
  const order = await queryOrder(dataset, query, context)
  return order && moving(order, [order.buffer])
}

export function countShapes({ column }: { column: string }, context: Context): Promise<ShapeTally> {
  return tallyShapes(currentDataset(), column, context)
}
