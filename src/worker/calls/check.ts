import type { Context } from '../../formats/context.ts'
import type { ColumnReport } from '../../jobs/scan/check.ts'
import { currentDataset } from '../session.ts'

export async function checkSample({ column }: { column: string }, context: Context): Promise<ColumnReport> {
  const { glimpseColumn } = await import('../../jobs/scan/check.ts')
  return glimpseColumn(currentDataset(), column, context)
}

export async function checkAll({ column }: { column: string }, context: Context): Promise<ColumnReport> {
  const { checkColumn } = await import('../../jobs/scan/check.ts')
  return checkColumn(currentDataset(), column, context)
}
