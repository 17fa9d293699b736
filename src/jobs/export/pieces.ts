import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { canHold } from '../../formats/arrow/same-field.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { arrange, type Origin } from './arrange.ts'
import type { ExportPlan } from './plan.ts'
import { type RowSelection, within } from './rows.ts'

/** Rows `start` to `end` of one shard, or only the `picks` among them, counted from `start`. */
export interface Piece {
  shard: number
  location: Location
  /** The number of row `start` in the whole data set. */
  firstRow: number
  start: number
  end: number
  picks: Int32Array | null
}

/** A row group or record batch of the output. */
export interface OutputBatch {
  pieces: Piece[]
  rows: number
  bytes: number
}

/** Large enough to keep footers small, and small enough that those in flight stay in the processor's cache. */
export const BATCH_BYTES = 8 * 2 ** 20
/** A batch as read, as moved and as encoded. Memory that is never touched costs nothing. */
export const SCRATCH_BYTES = 4 * BATCH_BYTES
/** Reading through a gap of this size costs about as much as starting another read. */
const GAP_BYTES = 2 ** 18
/** Counted for each row besides its values, so that a batch of empty rows also ends. */
const ROW_BYTES = 16

function convertedWithin({ children = [] }: Origin): Origin[] {
  return children.flatMap((child) => (child.converted ? [child] : convertedWithin(child)))
}

async function weigh(
  { table }: OpenFile,
  origins: Origin[],
  row: number,
  context: Context,
): Promise<{ end: number; bytesPerRow: number }> {
  const total = { end: table.rows, bytesPerRow: ROW_BYTES }
  for (const { path, converted } of origins.flatMap((origin) => [origin, ...convertedWithin(origin)])) {
    const { end, bytesPerRow } = await (converted
      ? converted.column.weigh(row, context)
      : table.weigh(path, row, context))
    total.end = Math.min(total.end, end)
    total.bytesPerRow += bytesPerRow * Math.max(1, converted?.plan.growth ?? 1)
  }
  return total
}

/** Cuts the selected rows into batches of about `batchBytes` of decoded values. */
export async function* batchesOf(
  dataset: Dataset,
  { spec, rows }: Pick<ExportPlan, 'spec' | 'rows'>,
  schema: Schema,
  context: Context,
  batchBytes = BATCH_BYTES,
): AsyncGenerator<OutputBatch, void> {
  let batch: OutputBatch = { pieces: [], rows: 0, bytes: 0 }
  for (const [shardIndex, shard] of dataset.shards.entries()) {
    const selected = within(rows, shard.firstRow, shard.firstRow + shard.rows)
    if (selected.count === 0) continue
    const { origins } = arrange(await shard.open(context), spec)
    const unlike = schema.fields.find((field, index) => !origins[index] || !canHold(field, origins[index].field))
    if (unlike) {
      throw new UserError(
        `Column "${unlike.name}" has another type in ${shard.location.name} than in the first file, so they cannot share one file. Export them as a folder, or leave the column out`,
      )
    }
    for (let index = 0; index < selected.count;) {
      const firstRow = selected.at(index)
      const start = firstRow - shard.firstRow
      const { end, bytesPerRow } = await weigh(await shard.open(context), origins, start, context)
      const room = Math.ceil((batchBytes - batch.bytes) / bytesPerRow)
      const near = nearbyRows(selected, index, firstRow + Math.min(room, end - start), 1 + GAP_BYTES / bytesPerRow)
      const span = near.at(near.count - 1) + 1 - firstRow
      const picks =
        near.count === span ? null : Int32Array.from({ length: near.count }, (_, at) => near.at(at) - firstRow)
      batch.pieces.push({ shard: shardIndex, location: shard.location, firstRow, start, end: start + span, picks })
      batch.rows += near.count
      batch.bytes += span * bytesPerRow
      index += near.count
      if (batch.bytes < batchBytes) continue
      yield batch
      batch = { pieces: [], rows: 0, bytes: 0 }
    }
  }
  if (batch.rows > 0) yield batch
}

/** The selected rows from `index` that are before `end`, up to the first wide gap. */
function nearbyRows(rows: RowSelection, index: number, end: number, widestGap: number): RowSelection {
  const before = within(rows, rows.at(index), end)
  if (before.at(before.count - 1) - before.at(0) < before.count) return before
  let count = 1
  while (count < before.count && before.at(count) - before.at(count - 1) <= widestGap) count++
  return { ...before, count }
}
