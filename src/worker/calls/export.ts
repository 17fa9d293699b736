import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { ExportOrder } from '../../jobs/export/order.ts'
import { openInput, type OrderInput, prepare, type Prepared } from '../../jobs/export/prepare.ts'
import { type ExportPreview, previewOrder } from '../../jobs/export/preview.ts'
import { describeChanges } from '../../jobs/export/proof.ts'
import { withoutPrefix } from '../../jobs/export/source.ts'
import { warningTexts } from '../../jobs/export/warnings.ts'
import { datasetOf, host, type OfDataset } from '../datasets.ts'
import { type Destination, writeTo } from '../destination.ts'
import { withPool } from '../pool.ts'

export type Ordered = OfDataset & { order: ExportOrder }

export interface Exported {
  file: Blob
  /** What changed, and what did not. */
  changes: string[]
  /** Those that were known beforehand too. */
  warnings: string[]
}

/** The dialog plans again at each change, so the input stays open as long as the data set. Web sources need no closing. */
const inputs = new WeakMap<Dataset, { key: string; input: OrderInput }>()

export async function inputOf({ order, ...of }: Ordered, context: Context): Promise<OrderInput> {
  const shown = datasetOf(of)
  const { source, toFolder, conversion } = order
  if (!toFolder && source.prefix === '' && source.locations.length === 1) return { dataset: shown }
  const key = JSON.stringify([toFolder, toFolder || conversion.dataset])
  if (inputs.get(shown)?.key !== key) inputs.set(shown, { key, input: await openInput(order, host, context) })
  return inputs.get(shown)!.input
}

export async function prepared(request: Ordered, context: Context): Promise<Prepared> {
  return prepare(await inputOf(request, context), request.order, host, context)
}

export async function previewExport(request: Ordered, context: Context): Promise<ExportPreview> {
  const { order } = request
  const name = withoutPrefix(datasetOf(request).shards[0].location.name, order.source.prefix)
  return previewOrder(await inputOf(request, context), order, name, host, context)
}

export function runExport(request: Ordered & { destination: Destination }, context: Context): Promise<Exported> {
  return writeTo(request.destination, async (sink) => {
    const job = await prepared(request, context)
    const { warnings } = await withPool((executor) => job.write(sink, executor, context))
    return {
      changes: describeChanges(job.converted.map(({ plan }) => plan)),
      warnings: warningTexts([...job.warnings, ...warnings]),
    }
  })
}
