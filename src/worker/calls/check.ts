import type { Context } from '../../formats/context.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import type { ColumnReport } from '../../jobs/scan/check.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'

export async function checkSample(request: OfDataset & { column: string }, context: Context): Promise<ColumnReport> {
  const { glimpseColumn } = await import('../../jobs/scan/check.ts')
  return glimpseColumn(datasetOf(request), request.column, context)
}

export async function checkAll(request: OfDataset & { column: string }, context: Context): Promise<ColumnReport> {
  const { checkColumn } = await import('../../jobs/scan/check.ts')
  return checkColumn(datasetOf(request), request.column, { openSource: openWebSource }, context)
}
