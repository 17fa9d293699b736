import { Examination } from '../../core/doctor/examination.ts'
import { surveyRows } from '../../core/doctor/survey.ts'
import type { Run } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { ColumnReport } from './report.ts'
import { rowsWithin, sampled, SURVEY } from './sample.ts'

export type { ColumnReport }

const MiB = 2 ** 20
/** What the page reads unasked: all of a small data set, else only its first rows, which need no search. */
const GLIMPSE = { wholeBytes: 32 * MiB, wholeRows: 256, bytes: MiB, rows: 64 }

/** A quick look at the layout and the first rows of a column that has just been opened. */
export async function glimpseColumn(dataset: Dataset, name: string, context: Context): Promise<ColumnReport> {
  const { rows, bytes } = dataset.info
  const isSmall = bytes <= GLIMPSE.wholeBytes
  const budget = isSmall ? { rows: GLIMPSE.wholeRows, bytes: GLIMPSE.wholeBytes } : GLIMPSE
  const read: { row: number; run: Run }[] = []
  for await (const one of rowsWithin(dataset, name, { start: 0, end: rows }, budget, context)) read.push(one)
  const shown = read.flatMap(sampled)
  const pace = Math.ceil(shown.length / SURVEY.rows)
  const examination = new Examination(surveyRows(shown.filter((_, index) => index % pace === 0)))
  for (const { row, run } of read) {
    await checkpoint(context)
    examination.add(run, row)
  }
  return { name, rowsRead: read.length, ...examination.finish() }
}
