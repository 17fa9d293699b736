import type { Context } from '../../formats/context.ts'
import type { ColumnReport } from '../../jobs/check.ts'
import { currentDataset } from '../session.ts'

export async function checkSample({ column }: { column: string }, context: Context): Promise<ColumnReport> {
  const { glimpseColumn } = await import('../../jobs/check.ts')
  return glimpseColumn(currentDataset(), column, context)
}

export async function checkAll({ column }: { column: string }, context: Context): Promise<ColumnReport> {
  const { checkColumn } = await import('../../jobs/check.ts')
  return checkColumn(currentDataset(), column, context)
}
