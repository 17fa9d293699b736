import type { Dataset } from '../dataset/dataset.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { Codec } from '../formats/table.ts'
import type { ColumnPlan } from '../jobs/export/column-plan.ts'
import { estimateExport } from '../jobs/export/estimate.ts'
import { openFolder } from '../jobs/export/folder/open.ts'
import { planFolder } from '../jobs/export/folder/plan.ts'
import { sourceOf } from '../jobs/export/source.ts'
import { warningTexts } from '../jobs/export/warnings.ts'
import { outputName } from '../jobs/export/output-name.ts'
import { planExport } from '../jobs/export/plan.ts'
import type { ExportRequest } from '../jobs/export/request.ts'
import { writeExport, type Written } from '../jobs/export/write.ts'
import { writeZip } from '../jobs/export/folder/zip.ts'
import { createPool, type PoolWorker } from '../jobs/pool/pool.ts'
import { connectWorker } from './connect.ts'
import { type Destination, writeTo } from './destination.ts'

export interface ExportPreview extends Written {
  warnings: string[]
  columns: ColumnPlan[]
  codec: Codec
  rows: number
}

export async function preview(dataset: Dataset, request: ExportRequest, context: Context): Promise<ExportPreview> {
  const plan = await planExport(dataset, request, context)
  const { columns, codec } = plan.spec
  const { bytes, warnings } = await estimateExport(dataset, plan, context)
  return { columns, codec, rows: plan.rows.count, bytes, warnings: warningTexts([...plan.warnings, ...warnings]) }
}

function startWorker(): PoolWorker {
  const worker = new Worker(new URL('./pool-main.ts', import.meta.url), { type: 'module' })
  return { call: connectWorker(worker), stop: () => worker.terminate() }
}

export async function run(
  dataset: Dataset,
  request: ExportRequest,
  destination: Destination,
  context: Context,
): Promise<Written & { file: Blob }> {
  const executor = createPool(navigator.hardwareConcurrency, startWorker)
  try {
    return await writeTo(destination, async (sink) => {
      const plan = await planExport(dataset, request, context)
      if (!request.folder) return writeExport(dataset, plan, sink, executor, context)
      const host = { openSource: openWebSource }
      const { locations } = sourceOf([...dataset.shards.map(({ location }) => location), ...dataset.sideFiles])
      const opened = await openFolder(locations, dataset.options, host, context)
      const { files } = await planFolder(opened, { ...request, rows: undefined }, host, context)
      // Under a new name, so that unzipping it beside the source replaces nothing.
      const folder = outputName(dataset.info, request)
      return writeZip(
        files.map((file) => ({ ...file, name: `${folder}/${file.name}` })),
        sink,
        executor,
        context,
      )
    })
  } finally {
    executor.close()
  }
}
