import type { Dataset } from '../dataset/dataset.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { ExportOrder } from '../jobs/export/order.ts'
import { openInput, type OrderInput, prepare, type Prepared } from '../jobs/export/prepare.ts'
import { type ExportPreview, previewOrder } from '../jobs/export/preview.ts'
import { describeChanges } from '../jobs/export/proof.ts'
import { withoutPrefix } from '../jobs/export/source.ts'
import { warningTexts } from '../jobs/export/warnings.ts'
import { createPool, type PoolWorker } from '../jobs/pool/pool.ts'
import { connectWorker } from './connect.ts'
import { type Destination, writeTo } from './destination.ts'

export interface Exported {
  file: Blob
  /** What changed, and what did not. */
  changes: string[]
  /** Those that were known beforehand too. */
  warnings: string[]
}

const host = { openSource: openWebSource }

/** The dialog plans again at each change, so the input stays open as long as the data set. Web sources need no closing. */
const inputs = new WeakMap<Dataset, { key: string; input: OrderInput }>()

export async function inputOf(shown: Dataset, order: ExportOrder, context: Context): Promise<OrderInput> {
  const { source, toFolder, conversion } = order
  if (!toFolder && source.prefix === '' && source.locations.length === 1) return { dataset: shown }
  const key = JSON.stringify([toFolder, toFolder || conversion.dataset])
  if (inputs.get(shown)?.key !== key) inputs.set(shown, { key, input: await openInput(order, host, context) })
  return inputs.get(shown)!.input
}

export async function prepared(shown: Dataset, order: ExportOrder, context: Context): Promise<Prepared> {
  return prepare(await inputOf(shown, order, context), order, host, context)
}

export async function preview(shown: Dataset, order: ExportOrder, context: Context): Promise<ExportPreview> {
  const name = withoutPrefix(shown.shards[0].location.name, order.source.prefix)
  return previewOrder(await inputOf(shown, order, context), order, name, host, context)
}

function startWorker(): PoolWorker {
  const worker = new Worker(new URL('./pool-main.ts', import.meta.url), { type: 'module' })
  return { call: connectWorker(worker), stop: () => worker.terminate() }
}

export async function run(
  shown: Dataset,
  order: ExportOrder,
  destination: Destination,
  context: Context,
): Promise<Exported> {
  const executor = createPool(navigator.hardwareConcurrency, startWorker)
  try {
    return await writeTo(destination, async (sink) => {
      const job = await prepared(shown, order, context)
      const { warnings } = await job.write(sink, executor, context)
      return {
        changes: describeChanges(job.converted.map(({ plan }) => plan)),
        warnings: warningTexts([...job.warnings, ...warnings]),
      }
    })
  } finally {
    executor.close()
  }
}
