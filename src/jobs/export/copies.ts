// Where a row group's rows and codec stay, its heavy untouched fields are copied, and only the rest is decoded.
import type { Schema } from 'apache-arrow'
import { batchesOf, type PieceBatch, shardAt } from '../../dataset/batches.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { type RowSelection, within } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { EncodedField } from '../../formats/table.ts'
import type { Copier } from '../../formats/writers/writer.ts'
import { arrange } from './arrange.ts'
import { exportScales, requireFit } from './pieces.ts'
import type { ExportSpec } from './spec.ts'

export interface ExportBatch extends PieceBatch {
  /** What is decoded: the export's own spec, less the `copies`. */
  spec: ExportSpec
  /** By their place among the output's fields. */
  copies?: Map<number, EncodedField>
}

/** Lighter fields cost little to write anew, and then get statistics and larger row groups. */
const HEAVY = { bytes: 2 ** 20, bytesPerRow: 64 }
/** The rest of the row group has to be one batch. */
const MOST_DECODED_BYTES = 2 ** 25

interface Job {
  dataset: Dataset
  rows: RowSelection
  spec: ExportSpec
  schema: Schema
  copier: Copier | undefined
  batchBytes: number
}

/** The top-level fields that pass unchanged, each with its place in the output and in the file. */
function untouchedFields(file: OpenFile, spec: ExportSpec): { place: number; top: number }[] {
  const { fields } = file.table.schema
  const isCounter = (name: string): boolean => spec.counters?.some((counter) => counter.name === name) ?? false
  // They are left out of the rest by name.
  if (new Set(fields.map(({ name }) => name)).size < fields.length) return []
  return arrange(file, spec).origins.flatMap(({ field, path, converted, children }, place) =>
    converted || children || path.length > 1 || isCounter(field.name) ? [] : { place, top: path[0] },
  )
}

/** Each row group that has fields to copy, with its rows counted through the data set. */
async function* copyableGroups(
  { dataset, rows, spec, schema, copier }: Job,
  at: number,
  context: Context,
): AsyncGenerator<{ start: number; end: number; copies: Map<number, EncodedField> }> {
  const shard = dataset.shards[at]
  const file = await shard.open(context)
  requireFit(arrange(file, spec).schema, schema, shard.location.name)
  const untouched = untouchedFields(file, spec)
  for (let row = 0; untouched.length > 0 && file.table.encoded && row < shard.rows;) {
    const group = file.table.encoded(row)
    const [start, end] = [shard.firstRow + row, shard.firstRow + group.end]
    row = group.end
    const least = Math.max(HEAVY.bytes, HEAVY.bytesPerRow * (end - start))
    if (group.bytes < least || within(rows, start, end).count < end - start) continue
    const copies = new Map<number, EncodedField>()
    for (const { place, top } of untouched) {
      const field = group.field(top)
      if (field && field.bytes >= least && copier!.accepts(place, field)) copies.set(place, field)
    }
    if (copies.size > 0 && copies.size < schema.fields.length) yield { start, end, copies }
  }
}

/** An export's batches, in order. One that changes nothing is asked for the rewriting itself, so it copies nothing. */
export async function* exportBatches(job: Job, context: Context): AsyncGenerator<ExportBatch> {
  const { dataset, rows, spec, schema, copier, batchBytes } = job
  let next = 0
  async function* decodedUntil(end: number): AsyncGenerator<ExportBatch> {
    const before = within(rows, next, end)
    for await (const batch of batchesOf(dataset, before, exportScales(spec, schema), context, batchBytes))
      yield { ...batch, spec }
    next = end
  }

  const { info } = dataset
  const isEdited = spec.columns.length + spec.drop.length > 0
  const mayCopy = copier && isEdited && info.codec === spec.codec && info.bytes > 2 * HEAVY.bytes * info.files
  const narrowed = new Map<string, ExportSpec>()
  for (let later = rows; mayCopy && later.count > 0; later = within(rows, next, Infinity)) {
    const at = shardAt(dataset, later.at(0))
    for await (const { start, end, copies } of copyableGroups(job, at, context)) {
      const drop = [...spec.drop, ...Array.from(copies.keys(), (place) => schema.fields[place].name)]
      const rest = narrowed.get(JSON.stringify(drop)) ?? { ...spec, drop }
      narrowed.set(JSON.stringify(drop), rest)
      const scales = exportScales(rest, arrange(await dataset.shards[at].open(context), rest).schema)
      const { value: batch } = await batchesOf(dataset, within(rows, start, end), scales, context, Infinity).next()
      if (batch!.bytes > MOST_DECODED_BYTES) continue
      yield* decodedUntil(start)
      yield { ...batch!, spec: rest, copies }
      next = end
    }
    yield* decodedUntil(dataset.shards[at].firstRow + dataset.shards[at].rows)
  }
  yield* decodedUntil(Infinity)
}
