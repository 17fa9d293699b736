import type { RowRanges } from '../../core/recipe/ranges.ts'
import type { Selector } from '../../core/recipe/recipe.ts'
import type { Context } from '../../formats/context.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'

export async function rowsPicked(request: OfDataset & { selector: Selector }, context: Context): Promise<RowRanges> {
  return (await import('../../jobs/rules/bind.ts')).pickRows(datasetOf(request), request.selector, context)
}

/** The name of the file that holds a row. */
export async function fileOfRow(request: OfDataset & { row: number }): Promise<string> {
  return datasetOf(request).shards.findLast(({ firstRow }) => firstRow <= request.row)!.location.name
}
