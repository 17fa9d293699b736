import type { Context } from '../../formats/context.ts'
import type { ExportRequest } from '../../jobs/export/request.ts'
import type { Written } from '../../jobs/export/write.ts'
import type { Destination } from '../destination.ts'
import type { ExportPreview } from '../exporting.ts'

export async function previewExport(request: ExportRequest, context: Context): Promise<ExportPreview> {
  return (await import('../exporting.ts')).preview(request, context)
}

export async function runExport(
  { request, destination }: { request: ExportRequest; destination: Destination },
  context: Context,
): Promise<Written & { file: Blob }> {
  return (await import('../exporting.ts')).run(request, destination, context)
}

/** A Python script that does the same export, from the file or folder `input` to `output`. */
export async function exportScript(
  { request, input, output }: { request: ExportRequest; input: string; output: string },
  context: Context,
): Promise<string> {
  return (await import('../scripting.ts')).script(request, input, output, context)
}

/** Frees the disk space of large exports from earlier visits. */
export async function clearOldExports(): Promise<void> {
  await (await import('../destination.ts')).clearScratch()
}
