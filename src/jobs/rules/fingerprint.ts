import crc32 from 'crc-32'
import { UserError } from '../../core/errors.ts'
import { rangesOfParts, rangesWithin } from '../../core/recipe/ranges.ts'
import type { Parts } from '../../core/recipe/recipe.ts'
import { plural } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit, Fingerprint } from '../export/request.ts'
import { rowsInFiles } from './files.ts'

/** Of the named rows, so many are read besides the first and last row. They tell the data from its own repair. */
const SAMPLED_ROWS = 6

function numberedRows(dataset: Dataset, { rules = [] }: ColumnEdit): Parts {
  const parts = rules.flatMap(({ rows }) => (rows.at && rowsInFiles(dataset, rows.in) ? rows.at : []))
  // A bare ":" is every row of any data set.
  return parts.filter((part) => typeof part === 'number' || part.some((bound) => bound !== null))
}

async function digestOf(dataset: Dataset, column: string, rows: number[], context: Context): Promise<string> {
  let crc = 0
  for (const row of rows) {
    const [run] = await readRuns(dataset, column, row, row + 1, context)
    crc = crc32.str(run.kind === 'tensors' ? `${run.dtype} ${run.shape.join()};` : run.kind, crc)
    // The bytes under a null element may be any.
    if (run.kind === 'tensors') crc = crc32.buf(run.valid?.includes(0) ? run.valid : run.bytes, crc)
  }
  return (crc >>> 0).toString(16).padStart(8, '0')
}

/** The edits as they are saved: those that name rows by number say which of these data sets they were made for. */
export async function withFingerprints(
  datasets: Dataset[],
  edits: ColumnEdit[],
  context: Context,
): Promise<ColumnEdit[]> {
  const marked: ColumnEdit[] = []
  for (const edit of edits) {
    const madeFor: Fingerprint[] = []
    for (const dataset of datasets) {
      const { name, rows, columns } = dataset.info
      const parts = numberedRows(dataset, edit)
      if (parts.length === 0 || !columns.some((column) => column.name === edit.column)) continue
      // Saving a recipe again must not make it fit another data set.
      await requireMadeFor(dataset, edit, context)
      const named = rangesWithin(rangesOfParts(parts, rows)).map(([start]) => start)
      const spread = named.filter((_, index) => index % Math.ceil(named.length / SAMPLED_ROWS) === 0)
      const sampled = rows === 0 ? [] : [...new Set([0, ...spread, rows - 1])]
      madeFor.push({ name, rows, sampled, digest: await digestOf(dataset, edit.column, sampled, context) })
    }
    marked.push(madeFor.length > 0 ? { ...edit, madeFor } : edit)
  }
  return marked
}

export async function requireMadeFor(dataset: Dataset, edit: ColumnEdit, context: Context): Promise<void> {
  const { column, madeFor = [] } = edit
  const { info } = dataset
  if (madeFor.length === 0 || numberedRows(dataset, edit).length === 0) return
  const asLong = madeFor.filter(({ rows, sampled }) => rows === info.rows && sampled.every((row) => row < rows))
  for (const { sampled, digest } of asLong) if ((await digestOf(dataset, column, sampled, context)) === digest) return
  const { name, rows } = madeFor.find((made) => made.name === info.name) ?? madeFor[0]
  const difference =
    asLong.length > 0 ? 'holds other values there, and may be repaired already' : `has ${plural(info.rows, 'row')}`
  throw new UserError(
    `The recipe names rows of "${column}" by number, and was made for another data set: ${name}, with ${plural(rows, 'row')}. This one, ${info.name}, ${difference}`,
  )
}
