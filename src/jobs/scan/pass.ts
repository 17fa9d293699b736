import { Scratch } from '../../core/buffers/scratch.ts'
import { batchesOf, checkRowCount, type Piece } from '../../dataset/batches.ts'
import { scalesOf } from '../../dataset/rows.ts'
import { within } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { Executor } from '../pool/executor.ts'
import type { DatasetView } from '../rules/view.ts'
import { type ColumnPass, mergePartial, startColumn } from './column-pass.ts'
import type { ColumnPartial, PixelBudget } from './fold.ts'
import { type Depth, pixelBudget, planColumns } from './plan.ts'
import { type Range, rowsIn } from './sample.ts'
import { type ScanBatch, scanBatch } from './task.ts'

/** Columns that are read together. A checkpoint has one row, so its tensors are what the workers share out. */
const COLUMNS_AT_A_TIME = { table: 32, oneRow: 4 }
/** Of a file's own bytes. Less is read sooner than a worker starts. */
const POOL_BYTES = 8 * 2 ** 20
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

/** Folds the batches of one data set on the pool, and merges them in order, so that the result never depends on timing. */
export async function passOver(
  request: PassRequest,
  executor: Executor | undefined,
  { signal }: Context,
): Promise<void> {
  const { dataset, names, ranges, passes } = request
  const { info, shards, rules } = dataset
  const bytes = (info.bytes * rowsIn(ranges).count) / info.rows
  // Each worker would fetch a remote file's pages and index for itself.
  const isWorthWorkers = bytes > POOL_BYTES && shards[0].location.kind !== 'url'
  const pool = isWorthWorkers && executor && executor.width > 1 ? executor : null
  const stop = new AbortController()
  const context = { signal: AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]) }
  const scratch = new Scratch(0)
  const fold = (batch: ScanBatch): Promise<ColumnPartial[][]> =>
    pool
      ? pool.run('scanBatch', { ...batch, rules }, context)
      : scanBatch(batch, ({ shard }) => shards[shard].open(context), scratch, context)

  const asked = new Set(names)
  const flying: { batch: ScanBatch; result: Promise<ColumnPartial[][]> }[] = []
  const mergeOldest = async (): Promise<void> => {
    const { batch, result } = flying.shift()!
    let rows = 0
    for (const [index, partials] of (await result).entries()) {
      for (const [column, { name }] of batch.columns.entries()) {
        mergePartial(passes.get(name)!, partials[column], shards[batch.pieces[index].piece.shard])
        if (asked.has(name)) rows += partials[column].tally.rows
      }
    }
    request.onMerged(rows)
  }
  try {
    for await (const batch of batchesToScan(request, context)) {
      const result = fold(batch)
      // A failure is thrown when its turn comes.
      result.catch(() => {})
      flying.push({ batch, result })
      if (flying.length >= (pool ? 2 * pool.width : 1)) await mergeOldest()
    }
    while (flying.length > 0) await mergeOldest()
  } finally {
    stop.abort()
  }
}
