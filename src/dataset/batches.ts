import { UserError } from '../core/errors.ts'
import { LIMITS } from '../core/limits.ts'
import { type Run, tensorAt } from '../core/tensor/tensor.ts'
import { formatBytes, plural } from '../core/text/format.ts'
import { checkpoint, type Context } from '../formats/context.ts'
import type { Weight } from '../formats/table.ts'
import type { Dataset, OpenFile, Shard, ShardFile } from './dataset.ts'
import { countBefore, type RowSelection, within } from './selection.ts'

/** Rows `start` to `end` of one shard, or only the `picks` among them, counted from `start`. It can be posted. */
export interface Piece {
  shard: number
  file: ShardFile
  /** The number of row `start` in the whole data set. */
  firstRow: number
  start: number
  end: number
  picks: Int32Array | null
  /** About how many are read, once decoded. */
  bytes: number
}

/** One task's worth of pieces. `rows` counts the selected rows, and `bytes` all that are read for them. */
export interface PieceBatch {
  pieces: Piece[]
  rows: number
  bytes: number
}

/** As `Table.weigh`, for one of the columns that will be read. */
export type Scale = (row: number, context: Context, until?: number) => Promise<Weight>
export type ScalesOf = (file: OpenFile, shard: Shard) => Scale[]

/** Large enough to keep footers small, and small enough that those in flight stay in the processor's cache. */
export const BATCH_BYTES = 8 * 2 ** 20
/** A batch as read, as moved and as encoded. Memory that is never touched costs nothing. */
export const SCRATCH_BYTES = 4 * BATCH_BYTES
/** Reading through a gap of this size costs about as much as starting another read. */
const GAP_BYTES = 2 ** 18
/** Counted for each row besides its values, so that a batch of empty rows also ends. */
const ROW_BYTES = 16
/** A reader may make an object for each row of a piece. */
const PIECE_ROWS = 2 ** 16
/** How far rows that are heavier than their group's mean may overfill a batch. */
const OVERFILL = 1.5

/** The index of the shard that holds a row. */
export function shardAt({ shards }: Dataset, row: number): number {
  return countBefore({ count: shards.length, at: (index) => shards[index].firstRow }, row + 1) - 1
}

async function weighAll(scales: Scale[], row: number, context: Context, until?: number): Promise<Weight> {
  const total = { end: Infinity, bytesPerRow: ROW_BYTES }
  for (const scale of scales) {
    const { end, bytesPerRow } = await scale(row, context, until)
    total.end = Math.min(total.end, end)
    total.bytesPerRow += bytesPerRow
  }
  return total
}

/** From the first of `rows`, as many as fill `room` bytes within one row group. */
async function nextPiece(
  { file, firstRow: base, rows: shardRows }: Shard,
  rows: RowSelection,
  scales: Scale[],
  room: number,
  context: Context,
): Promise<Omit<Piece, 'shard'>> {
  const firstRow = rows.at(0)
  const start = firstRow - base
  const mean = await weighAll(scales, start, context)
  let most = Math.max(1, Math.min(mean.end - start, shardRows - start, PIECE_ROWS, Math.ceil(room / mean.bytesPerRow)))
  for (;;) {
    const near = beforeGap(within(rows, firstRow, firstRow + most), 1 + GAP_BYTES / mean.bytesPerRow)
    const span = near.at(near.count - 1) + 1 - firstRow
    const own = rows.count > 1 ? await weighAll(scales, start, context, start + span) : mean
    // Never less than the mean, since a small picture file may hold as many pixels as a large one.
    const bytesPerRow = Math.max(mean.bytesPerRow, own.bytesPerRow)
    if ((span - 1) * bytesPerRow > OVERFILL * room) most = Math.ceil(span / 2)
    else {
      const picks =
        near.count === span ? null : Int32Array.from({ length: near.count }, (_, n) => near.at(n) - firstRow)
      return { file, firstRow, start, end: start + span, picks, bytes: span * bytesPerRow }
    }
  }
}

/** A file may have thousands of small row groups, and each piece has a cost of its own. */
function continues(piece: Piece, next: Piece): boolean {
  const follows = piece.shard === next.shard && piece.end === next.start && !piece.picks && !next.picks
  return follows && next.bytes < GAP_BYTES && next.end - piece.start <= PIECE_ROWS
}

/** Cuts the selected rows so that each `batchBytes` of decoded values, or the row that passes them, ends a piece. */
export async function* piecesOf(
  dataset: Dataset,
  rows: RowSelection,
  scalesOf: ScalesOf,
  context: Context,
  batchBytes = BATCH_BYTES,
): AsyncGenerator<Piece, void> {
  checkRowCount(dataset, rows.count)
  let used = 0
  let weighed: { shard: number; scales: Scale[] } | undefined
  let growing: Piece | null = null
  for (let index = 0; index < rows.count;) {
    await checkpoint(context)
    const at = shardAt(dataset, rows.at(index))
    const shard = dataset.shards[at]
    if (weighed?.shard !== at) weighed = { shard: at, scales: scalesOf(await shard.open(context), shard) }
    const rest = { count: rows.count - index, at: (offset: number) => rows.at(index + offset) }
    const piece = { shard: at, ...(await nextPiece(shard, rest, weighed.scales, batchBytes - used, context)) }
    index += piece.picks?.length ?? piece.end - piece.start
    used = used + piece.bytes < batchBytes ? used + piece.bytes : 0
    if (growing && continues(growing, piece)) {
      growing.end = piece.end
      growing.bytes += piece.bytes
    } else {
      if (growing) yield growing
      growing = piece
    }
    // The next shard is not opened before its rows are wanted.
    if (used > 0 && piece.bytes < GAP_BYTES && piece.end < shard.rows) continue
    yield growing
    growing = null
  }
  if (growing) yield growing
}

/** The same pieces, gathered into tasks of about `batchBytes`. */
export async function* batchesOf(
  dataset: Dataset,
  rows: RowSelection,
  scalesOf: ScalesOf,
  context: Context,
  batchBytes = BATCH_BYTES,
): AsyncGenerator<PieceBatch, void> {
  let batch: PieceBatch = { pieces: [], rows: 0, bytes: 0 }
  for await (const piece of piecesOf(dataset, rows, scalesOf, context, batchBytes)) {
    batch.pieces.push(piece)
    batch.rows += piece.picks?.length ?? piece.end - piece.start
    batch.bytes += piece.bytes
    if (batch.bytes < batchBytes) continue
    yield batch
    batch = { pieces: [], rows: 0, bytes: 0 }
  }
  if (batch.rows > 0) yield batch
}

/** Call before a pass over so many rows, or before making room for them. */
export function checkRowCount({ info }: Dataset, rows: number): void {
  if (rows <= info.bytes * LIMITS.rowsPerByte) return
  throw new UserError(
    `${info.name} declares ${plural(info.rows, 'row')} in ${formatBytes(info.bytes)}: too many to go through, for the little that they can hold`,
  )
}

function beforeGap(rows: RowSelection, widestGap: number): RowSelection {
  if (rows.at(rows.count - 1) - rows.at(0) < rows.count) return rows
  let count = 1
  while (count < rows.count && rows.at(count) - rows.at(count - 1) <= widestGap) count++
  return { ...rows, count }
}

export function rowOf(run: Run, index: number): Run {
  if (run.count === 1) return run
  return run.kind === 'tensors' ? { ...tensorAt(run, index), kind: 'tensors', count: 1 } : { ...run, count: 1 }
}

/** The selected rows among the runs that were read for a piece, each with its place in the piece. */
export function* picked(runs: Run[], picks: Int32Array | null): Generator<[run: Run, firstRow: number]> {
  let row = 0
  let pick = 0
  for (const run of runs) {
    if (!picks) yield [run, row]
    else for (; picks[pick] < row + run.count; pick++) yield [rowOf(run, picks[pick] - row), picks[pick]]
    row += run.count
  }
}
