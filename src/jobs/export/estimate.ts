import type { Context } from '../../formats/context.ts'
import { createWriter } from '../../formats/writers/create.ts'
import { batchesOf } from '../../dataset/batches.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { arrange } from './arrange.ts'
import { encodeBatch } from './batch.ts'
import { exportScales } from './pieces.ts'
import type { ExportPlan } from './plan.ts'
import type { Written } from './sink.ts'

const SAMPLE_BYTES = 2 * 2 ** 20

/** Converts the first rows for real, and scales their size to all. It fails as the export would on those rows. */
export async function estimateExport(dataset: Dataset, { spec, rows }: ExportPlan, context: Context): Promise<Written> {
  if (spec.named) {
    const { arrayBytes } = await import('./arrays/write.ts')
    const files = spec.named.isWhole ? rows.count : 1
    return { bytes: files * spec.named.arrays.reduce((bytes, array) => bytes + arrayBytes(array), 0), warnings: [] }
  }
  const size = (chunks: Uint8Array[]): number => chunks.reduce((bytes, chunk) => bytes + chunk.length, 0)
  const { schema } = arrange(await dataset.shards[0].open(context), spec)
  const writer = await createWriter(spec.target, schema, spec.codec, [])
  const estimate: Written = { bytes: size(writer.begin()), warnings: [] }
  const { value: batch } = await batchesOf(dataset, rows, exportScales(spec, schema), context, SAMPLE_BYTES).next()
  if (batch) {
    const { encoded, nullFixedLists } = await encodeBatch(
      batch.pieces,
      spec,
      writer,
      ({ shard }) => dataset.shards[shard].open(context),
      context,
    )
    estimate.bytes += Math.round((size(writer.append(encoded)) * rows.count) / batch.rows)
    if (TARGETS[spec.target].losesNullLists)
      estimate.warnings = nullFixedLists.map((column) => ({ kind: 'nullRows', column }))
  }
  estimate.bytes += size(await writer.finish())
  return estimate
}
