import { UserError } from '../../core/errors.ts'
import { formatNames } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import { recipeFileText, type SavedRecipe } from '../../jobs/export/recipe-file.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { namedColumns, resolveEdits } from '../../jobs/rules/columns.ts'
import { requireFiles } from '../../jobs/rules/files.ts'
import { requireMadeFor, withFingerprints } from '../../jobs/rules/fingerprint.ts'
import { orderScript } from '../../jobs/script/order-script.ts'
import { inputOf, type Ordered, prepared } from './export.ts'

/** A Python script that does the same export. */
export async function exportScript(request: Ordered, context: Context): Promise<string> {
  return orderScript(request.order, await prepared(request, context), openWebSource, context)
}

async function datasetsOf(request: Ordered, context: Context): Promise<Dataset[]> {
  const input = await inputOf(request, context)
  return 'dataset' in input ? [input.dataset] : input.folder.members.map(({ dataset }) => dataset)
}

/** The order's edits as a saved recipe. */
export async function exportRecipe(request: Ordered, context: Context): Promise<string> {
  const { edits, drop } = request.order.conversion
  return recipeFileText(await withFingerprints(await datasetsOf(request, context), edits, context), drop)
}

/** The recipe's edits with their columns named, if it fits the order's input. */
export async function fitRecipe(request: Ordered & { saved: SavedRecipe }, context: Context): Promise<ColumnEdit[]> {
  const { edits, drop } = request.saved
  const datasets = await datasetsOf(request, context)
  const missing = [
    ...edits
      .map(({ column }) => column)
      .filter((name) => !datasets.some(({ info }) => namedColumns(info, name).length > 0)),
    ...drop.filter((name) => !datasets.some(({ info }) => info.fields.some((field) => field.name === name))),
  ]
  if (missing.length > 0) throw new UserError(`The recipe is for ${formatNames(missing)}, which this data lacks`)
  const paths = request.order.source.locations.map(({ name }) => name)
  requireFiles(edits, paths)
  const named = new Map<string, ColumnEdit>()
  for (const dataset of datasets) {
    const own = edits.filter(({ column }) => namedColumns(dataset.info, column).length > 0)
    for (const edit of resolveEdits(dataset.info, own)) {
      await requireMadeFor(dataset, edit, context)
      named.set(edit.column, edit)
    }
  }
  return [...named.values()]
}
