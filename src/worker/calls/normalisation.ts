import { UserError } from '../../core/errors.ts'
import type { MeanAndDeviation } from '../../core/recipe/scalings.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { datasetOf, host, type OfDataset } from '../datasets.ts'
import { withPool } from '../pool.ts'

/** As many as float32 holds. More would only lengthen the recipe. */
const DIGITS = 7

/** Of each channel, over every row of a column after its edits. */
export async function meanAndDeviation(
  request: OfDataset & { member: Member; column: string; edits: ColumnEdit[] },
  context: Context,
): Promise<MeanAndDeviation> {
  const { member, column } = request
  const { scanCollection } = await import('../../jobs/scan/scan.ts')
  const dataset = datasetOf(request)
  const edits = request.edits.filter((edit) => edit.column === column)
  const scan = await withPool((executor) =>
    scanCollection(
      { members: [member], options: dataset.options, depth: 'statistics', columns: [column], edits },
      { ...host, executor },
      context,
      { opened: new Map([[member.name, dataset]]) },
    ),
  )
  const { statistics } = scan.report().datasets[0].columns[0]
  if (statistics.count === 0) throw new UserError(`"${column}" has no finite value to measure`)
  const figures = statistics.channels ?? [statistics]
  const rounded = (value: number): number => Number(value.toPrecision(DIGITS))
  return { mean: figures.map(({ mean }) => rounded(mean)), deviation: figures.map(({ std }) => rounded(std)) }
}
