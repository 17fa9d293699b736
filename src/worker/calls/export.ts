import type { Context } from '../../formats/context.ts'
import type { ExportOrder } from '../../jobs/export/order.ts'
import type { ExportPreview } from '../../jobs/export/preview.ts'
import type { SavedRecipe } from '../../jobs/export/recipe-file.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'
import type { Destination } from '../destination.ts'
import type { Exported } from '../exporting.ts'

type Ordered = OfDataset & { order: ExportOrder }

export async function previewExport({ order, ...of }: Ordered, context: Context): Promise<ExportPreview> {
  return (await import('../exporting.ts')).preview(datasetOf(of), order, context)
}

export async function runExport(
  { order, destination, ...of }: Ordered & { destination: Destination },
  context: Context,
): Promise<Exported> {
  return (await import('../exporting.ts')).run(datasetOf(of), order, destination, context)
}

/** A Python script that does the same export. */
export async function exportScript({ order, ...of }: Ordered, context: Context): Promise<string> {
  return (await import('../scripting.ts')).script(datasetOf(of), order, context)
}

/** The order's edits as a saved recipe. */
export async function exportRecipe({ order, ...of }: Ordered, context: Context): Promise<string> {
  return (await import('../scripting.ts')).recipeText(datasetOf(of), order, context)
}

export async function fitRecipe(
  { order, saved, ...of }: Ordered & { saved: SavedRecipe },
  context: Context,
): Promise<ColumnEdit[]> {
  return (await import('../scripting.ts')).fitRecipe(datasetOf(of), order, saved, context)
}

/** Frees the disk space of large exports from earlier visits. */
export async function clearOldExports(_request: object): Promise<void> {
  await (await import('../destination.ts')).clearScratch()
}
