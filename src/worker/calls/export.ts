import type { Context } from '../../formats/context.ts'
import type { ExportRequest } from '../../jobs/export/request.ts'
import type { Written } from '../../jobs/export/write.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'
import type { Destination } from '../destination.ts'
import type { ExportPreview } from '../exporting.ts'

export async function previewExport(
  { request, ...of }: OfDataset & { request: ExportRequest },
  context: Context,
): Promise<ExportPreview> {
  return (await import('../exporting.ts')).preview(datasetOf(of), request, context)
}

export async function runExport(
  { request, destination, ...of }: OfDataset & { request: ExportRequest; destination: Destination },
  context: Context,
): Promise<Written & { file: Blob }> {
  return (await import('../exporting.ts')).run(datasetOf(of), request, destination, context)
}

/** A Python script that does the same export, from the file or folder `input` to `output`. */
export async function exportScript(
  { request, input, output, ...of }: OfDataset & { request: ExportRequest; input: string; output: string },
  context: Context,
): Promise<string> {
  return (await import('../scripting.ts')).script(datasetOf(of), request, input, output, context)
}

/** Frees the disk space of large exports from earlier visits. */
export async function clearOldExports(_request: object): Promise<void> {
  await (await import('../destination.ts')).clearScratch()
}
