import { UserError } from '../core/errors.ts'
import { formatNames } from '../core/text/format.ts'
import type { Dataset } from '../dataset/dataset.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { ExportOrder } from '../jobs/export/order.ts'
import { recipeFileText, type SavedRecipe } from '../jobs/export/recipe-file.ts'
import type { ColumnEdit } from '../jobs/export/request.ts'
import { namedColumns, resolveEdits } from '../jobs/rules/columns.ts'
import { requireFiles } from '../jobs/rules/files.ts'
import { requireMadeFor, withFingerprints } from '../jobs/rules/fingerprint.ts'
import { orderScript } from '../jobs/script/order-script.ts'
import { inputOf, prepared } from './exporting.ts'

export async function script(shown: Dataset, order: ExportOrder, context: Context): Promise<string> {
  return orderScript(order, await prepared(shown, order, context), openWebSource, context)
}

async function datasetsOf(shown: Dataset, order: ExportOrder, context: Context): Promise<Dataset[]> {
  const input = await inputOf(shown, order, context)
  return 'dataset' in input ? [input.dataset] : input.folder.members.map(({ dataset }) => dataset)
}

export async function recipeText(shown: Dataset, order: ExportOrder, context: Context): Promise<string> {
  const { edits, drop } = order.conversion
  return recipeFileText(await withFingerprints(await datasetsOf(shown, order, context), edits, context), drop)
}

/** The recipe's edits with their columns named, if it fits the order's input. */
export async function fitRecipe(
  shown: Dataset,
  order: ExportOrder,
  { edits, drop }: SavedRecipe,
  context: Context,
): Promise<ColumnEdit[]> {
  const datasets = await datasetsOf(shown, order, context)
  const missing = [
    ...edits
      .map(({ column }) => column)
      .filter((name) => !datasets.some(({ info }) => namedColumns(info, name).length > 0)),
    ...drop.filter((name) => !datasets.some(({ info }) => info.fields.some((field) => field.name === name))),
  ]
  if (missing.length > 0) throw new UserError(`The recipe is for ${formatNames(missing)}, which this data lacks`)
  requireFiles(
    edits,
    order.source.locations.map(({ name }) => name),
  )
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
