import type { Reader } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { Codec } from '../../formats/table.ts'
import type { ColumnPlan } from './column-plan.ts'
import { estimateExport } from './estimate.ts'
import { withLoadableTypes } from './loadable.ts'
import type { ExportOrder } from './order.ts'
import { type OrderInput, prepare, type Prepared } from './prepare.ts'
import { warningTexts } from './warnings.ts'

/** What the dialog shows before the writing. */
export interface ExportPreview {
  /** With the types that were chosen for it. This is the order to run. */
  order: ExportOrder
  /** Of the data set that holds the file `shown`. */
  columns: ColumnPlan[]
  codec: Codec | undefined
  /** Of all data sets. */
  rows: number
  leftOut: number
  datasets: number
  bytes: number
  warnings: string[]
}

export async function previewOrder(
  input: OrderInput,
  asked: ExportOrder,
  shown: string,
  host: Reader,
  context: Context,
): Promise<ExportPreview> {
  let order = asked
  let prepared = await prepare(input, order, host, context)
  const edits = withLoadableTypes(
    order.conversion.edits,
    prepared.converted.map(({ plan }) => plan),
  )
  if (edits) {
    order = { ...order, conversion: { ...order.conversion, edits } }
    prepared = await prepare(input, order, host, context)
  }
  const { converted, folder } = prepared
  const own = converted.find(({ dataset }) => dataset.shards.some(({ location }) => location.name === shown))
  const sample = own?.plan.rows.count ? own : (converted.find(({ plan }) => plan.rows.count > 0) ?? converted[0])
  const estimate = await estimateExport(sample.dataset, sample.plan, context)
  const copied = folder?.parts.filter(({ plan }) => !plan) ?? []
  const blobs =
    folder?.files.flatMap(({ isShard, source }) => (!isShard && source.kind === 'blob' ? [source.blob] : [])) ?? []
  // The other data sets are taken to grow or shrink as this one does.
  const share = sum(converted.map(inputBytes)) / inputBytes(sample) || 1
  return {
    order,
    columns: own?.plan.spec.columns ?? [],
    codec: own?.plan.spec.codec,
    rows: sum([...converted.map(({ plan }) => plan.rows.count), ...copied.map(({ dataset }) => dataset.info.rows)]),
    leftOut: sum(converted.map(({ plan }) => plan.leftOut)),
    datasets: converted.length + copied.length,
    bytes: Math.round(estimate.bytes * share) + sum(blobs.map(({ size }) => size)),
    warnings: warningTexts([...prepared.warnings, ...estimate.warnings]),
  }
}

function inputBytes({ dataset: { info }, plan }: Prepared['converted'][number]): number {
  return (info.bytes * plan.rows.count) / (info.rows || 1)
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}
