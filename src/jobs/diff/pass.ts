import { Scratch } from '../../core/buffers/scratch.ts'
import { mergeTally } from '../../core/diff/tally.ts'
import type { Tolerance } from '../../core/diff/tolerance.ts'
import { BATCH_BYTES, batchesOf, type Piece, piecesOf } from '../../dataset/batches.ts'
import { scalesOf } from '../../dataset/rows.ts'
import { rowList, rowRange, type RowSelection } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { Executor } from '../pool/executor.ts'
import { foldInOrder } from '../pool/in-order.ts'
import type { DatasetView } from '../rules/view.ts'
import type { Pairing } from './pairing.ts'
import { type BatchResult, type DiffBatch, diffBatch, emptyHashedTally, type Side } from './task.ts'

/** What every step of one comparison needs. Without a pool, it runs on the thread that calls it. */
export interface Sides extends Record<Side, DatasetView> {
  pairing: Pairing
  tolerance: Tolerance
  pool: Executor | null
}

type Work = Pick<DiffBatch, 'columns' | 'fields'>
/** With the places of its first column and field in the whole work. */
type Share = DiffBatch & { firstColumn: number; firstField: number; rows: number }

/** Columns that are read together. A checkpoint has one row, so its tensors are what the workers share out. */
const COLUMNS_AT_A_TIME = { table: 32, oneRow: 1 }
/** Where B is in another order, each batch may have to go through all of it, so there are fewer. */
const SCATTERED_BYTES = 4 * BATCH_BYTES

/** The partners of `count` rows of the pairing, in B's order. */
function partnersOf({ rows, partners }: Pairing, first: number, count: number): [RowSelection, DiffBatch['order']] {
  if (!partners) return [{ count, at: (index) => rows.at(first + index) }, null]
  const theirs = Int32Array.from({ length: count }, (_, index) => partners[rows.at(first + index)])
  const order = theirs.map((_, index) => index).sort((one, other) => theirs[one] - theirs[other])
  theirs.sort()
  return [theirs[count - 1] - theirs[0] < count ? rowRange(theirs[0], count) : rowList(theirs), order]
}

async function* sharesOf({ a, b, pairing, tolerance }: Sides, work: Work, context: Context): AsyncGenerator<Share> {
  const pace = COLUMNS_AT_A_TIME[pairing.rows.count > 1 ? 'table' : 'oneRow']
  for (let first = 0; first < work.columns.length + work.fields.length; first += pace) {
    const columns = work.columns.slice(first, first + pace)
    const firstField = Math.max(0, first - work.columns.length)
    const fields = work.fields.slice(firstField, firstField + pace - columns.length)
    const scales = (side: Side): ReturnType<typeof scalesOf> =>
      scalesOf([...columns.map((column) => column[side]), ...fields.map((field) => field[side].path)])
    const bytes = pairing.partners ? SCATTERED_BYTES : BATCH_BYTES
    let done = 0
    for await (const { pieces, rows } of batchesOf(a, pairing.rows, scales('a'), context, bytes)) {
      const [selection, order] = partnersOf(pairing, done, rows)
      const theirs: Piece[] = []
      for await (const piece of piecesOf(b, selection, scales('b'), context)) theirs.push(piece)
      yield { a: pieces, b: theirs, order, columns, fields, tolerance, firstColumn: first, firstField, rows }
      done += rows
    }
  }
}

/** Compares every pair of rows. The rows that differ come in the order in which they were met. */
export async function passOver(sides: Sides, work: Work, label: string, context: Context): Promise<BatchResult> {
  const { a, b, pairing, pool } = sides
  const whole: BatchResult = {
    columns: work.columns.map(emptyHashedTally),
    fields: work.fields.map(() => ({ rows: [], example: null })),
  }
  const scratch = new Scratch(0)
  const rules = { a: a.rules, b: b.rules }
  const width = work.columns.length + work.fields.length
  let cells = 0

  const fold = (share: Share, inner: Context): Promise<BatchResult> =>
    pool
      ? pool.run('diffBatch', { ...share, rules }, inner)
      : diffBatch(share, (side, { shard }) => sides[side].shards[shard].open(inner), scratch, inner)
  const merge = ({ columns, fields }: BatchResult, { firstColumn, firstField, rows }: Share): void => {
    for (const [index, tally] of columns.entries()) {
      const into = whole.columns[firstColumn + index]
      mergeTally(into, tally)
      for (const side of ['a', 'b'] as const) for (const hash of tally.hashes[side]) into.hashes[side].push(hash)
    }
    for (const [index, tally] of fields.entries()) {
      const into = whole.fields[firstField + index]
      for (const row of tally.rows) into.rows.push(row)
      into.example ??= tally.example
    }
    cells += rows * (columns.length + fields.length)
    const [done, total] = pairing.rows.count > 1 ? [Math.floor(cells / width), pairing.rows.count] : [cells, width]
    context.onProgress?.({ label, done, total, unit: 'rows' })
  }
  await foldInOrder({ batches: (inner) => sharesOf(sides, work, inner), fold, merge }, pool, context)
  return whole
}
