import type { Dataset } from '../dataset/dataset.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { Codec } from '../formats/table.ts'
import type { ColumnPlan } from '../jobs/export/column-plan.ts'
import { estimateExport } from '../jobs/export/estimate.ts'
import { fromOwnFolder, shardFiles, sideFilesOf } from '../jobs/export/folder.ts'
import { outputName } from '../jobs/export/output-name.ts'
import { planExport } from '../jobs/export/plan.ts'
import type { ExportRequest } from '../jobs/export/request.ts'
import { writeExport, type Written } from '../jobs/export/write.ts'
import { writeZip } from '../jobs/export/zip.ts'
import { createPool, type PoolWorker } from '../jobs/pool/pool.ts'
import { connectWorker } from './connect.ts'
import { type Destination, writeTo } from './destination.ts'

export interface ExportPreview extends Written {
  columns: ColumnPlan[]
  codec: Codec
  rows: number
}

export async function preview(dataset: Dataset, request: ExportRequest, context: Context): Promise<ExportPreview> {
  const plan = await planExport(dataset, request, context)
  const { columns, codec } = plan.spec
  const { bytes, warnings } = await estimateExport(dataset, plan, context)
  return { columns, codec, rows: plan.rows.count, bytes, warnings: [...plan.warnings, ...warnings] }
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
      const own = fromOwnFolder(dataset).dataset
      const files = [
        ...shardFiles(own, request, plan, executor),
        ...(await sideFilesOf(own, plan, openWebSource, context)),
      ]
      // Under a new name, so that unzipping it beside the source replaces nothing.
      const folder = outputName(dataset.info, request)
      return writeZip(
        files.map((file) => ({ ...file, name: `${folder}/${file.name}` })),
        sink,
        context,
      )
    })
  } finally {
    executor.close()
  }
}
