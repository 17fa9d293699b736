import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import type { Dataset, OpenOptions } from '../../dataset/dataset.ts'
import { findColumn, readTensor, resolveRow } from '../../dataset/rows.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import { rowAsNpy, rowAsPng } from '../../jobs/export/extract.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { resolveEdits } from '../../jobs/rules/columns.ts'
import { requireFiles } from '../../jobs/rules/files.ts'
import { withRules } from '../../jobs/rules/view.ts'
import { writeOutput } from '../output-file.ts'
import { withDataset } from '../run.ts'
import { loadEdits } from '../saved-recipe.ts'

export interface RowOptions extends OpenOptions {
  recipe?: string
  row: number
}

interface ExtractOptions extends RowOptions {
  output: string
  physical?: boolean
}

export async function extract(file: string, typed: TypedEdit[], options: ExtractOptions): Promise<void> {
  const suffix = /\.(npy|png)$/i.exec(options.output)?.[1].toLowerCase()
  if (!suffix) throw new UserError(`The name ${options.output} must end in .npy or .png`)
  if (resolve(file) === resolve(options.output))
    throw new UserError(`${file} is the input; write the row to another file`)
  await withDataset(file, options, async (dataset, context) => {
    const edit = await oneEdit(dataset, typed, options)
    const row = resolveRow(dataset.info, options.row)
    const tensor = await readTensor(await withRules(dataset, [edit], context), edit.column, row, context)
    if (!tensor) throw new UserError(`Row ${row} of "${edit.column}" is null`)
    const write = suffix === 'npy' ? rowAsNpy : rowAsPng
    const chunks = await write(tensor, edit.recipe, options.physical ? 'physical' : 'logical')
    await writeOutput(options.output, true, (sink) => sink(chunks))
  })
}

/** The edit of the column that was named; else of the saved recipe's only column, or of the file's. */
export async function oneEdit({ info, shards }: Dataset, typed: TypedEdit[], options: RowOptions): Promise<ColumnEdit> {
  const { edits } = await loadEdits(typed, options.recipe)
  const named = resolveEdits(info, typed.length > 0 ? typed : edits).map(({ column }) => column)
  if (named.length > 1)
    throw new UserError(`A row is taken from one column; choose with --column: "${named.join('", "')}"`)
  const column = named[0] ?? findColumn(info).name
  const edit = resolveEdits(info, edits).find((each) => each.column === column) ?? { column, recipe: {} }
  const paths = shards.map(({ location }) => location.name)
  // A saved recipe may be for a whole folder, of which this is one split.
  if (options.recipe === undefined) requireFiles([edit], paths)
  return edit
}
