import { Scratch } from '../../core/buffers/scratch.ts'
import { batchesOf, checkRowCount, type Piece } from '../../dataset/batches.ts'
import { scalesOf } from '../../dataset/rows.ts'
import { within } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { Executor } from '../pool/executor.ts'
import { foldInOrder, poolFor } from '../pool/in-order.ts'
import type { DatasetView } from '../rules/view.ts'
import { type ColumnPass, mergePartial, startColumn } from './column-pass.ts'
import type { ColumnPartial, PixelBudget } from './fold.ts'
import { type Depth, pixelBudget, planColumns } from './plan.ts'
import { type Range, rowsIn } from './sample.ts'
import { type ScanBatch, scanBatch } from './task.ts'

/** Columns that are read together. A checkpoint has one row, so its tensors are what the workers share out. */
const COLUMNS_AT_A_TIME = { table: 32, oneRow: 4 }
/** Columns that nobody asked for, but that are looked at in case they are a mask's pictures. */
const MOST_OTHERS = 8

export interface PassRequest {
  dataset: DatasetView
  names: string[]
  ranges: Range[]
  depth: Depth
  /** Filled as the pass goes. It may also get the pictures of a mask that was asked for. */
  passes: Map<string, ColumnPass>
  /** After each merge, with the rows that it added, counted once for each of `names`. */
  onMerged(rows: number): void
}

async function* batchesToScan(
  { dataset, names, ranges, depth, passes }: PassRequest,
  context: Context,
): AsyncGenerator<ScanBatch> {
  const { info, shards } = dataset
  const rows = rowsIn(ranges)
  checkRowCount(dataset, rows.count)
  const budgetOf = ({ shard }: Piece): PixelBudget => {
    const { firstRow, rows: count } = shards[shard]
    return pixelBudget(within(rows, firstRow, firstRow + count).count, shards.length)
  }
  const pace = COLUMNS_AT_A_TIME[info.rows > 1 ? 'table' : 'oneRow']
  const asked = new Set(names)
  const others = names.length > pace ? [] : info.columns.map(({ name }) => name).filter((name) => !asked.has(name))
  for (let first = 0; first < names.length; first += pace) {
    const columns = await planColumns(
      dataset,
      names.slice(first, first + pace),
      others.slice(0, MOST_OTHERS),
      ranges,
      depth,
      context,
    )
    for (const task of columns) passes.set(task.name, startColumn(task, rows.count))
    for await (const { pieces } of batchesOf(dataset, rows, scalesOf(columns.map(({ name }) => name)), context))
      yield { columns, pieces: pieces.map((piece) => ({ piece, budget: budgetOf(piece) })) }
  }
}

/** Folds the batches of one data set, on the pool if there are enough. */
export async function passOver(request: PassRequest, executor: Executor | undefined, context: Context): Promise<void> {
  const { dataset, names, ranges, passes } = request
  const { info, shards, rules } = dataset
  const pool = poolFor(executor, [dataset], (info.bytes * rowsIn(ranges).count) / info.rows)
  const scratch = new Scratch(0)
  const fold = (batch: ScanBatch, inner: Context): Promise<ColumnPartial[][]> =>
    pool
      ? pool.run('scanBatch', { ...batch, rules }, inner)
      : scanBatch(batch, ({ shard }) => shards[shard].open(inner), scratch, inner)

  const asked = new Set(names)
  const merge = (result: ColumnPartial[][], batch: ScanBatch): void => {
    let rows = 0
    for (const [index, partials] of result.entries()) {
      for (const [column, { name }] of batch.columns.entries()) {
        mergePartial(passes.get(name)!, partials[column], shards[batch.pieces[index].piece.shard])
        if (asked.has(name)) rows += partials[column].tally.rows
      }
    }
    request.onMerged(rows)
  }
  await foldInOrder({ batches: (inner) => batchesToScan(request, inner), fold, merge }, pool, context)
}
