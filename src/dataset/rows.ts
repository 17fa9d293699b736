import { closest, distance } from 'fastest-levenshtein'
import { UserError } from '../core/errors.ts'
import { type Run, type Tensor, tensorAt } from '../core/tensor/tensor.ts'
import { formatCount, plural } from '../core/text/format.ts'
import type { ArrayData } from '../formats/arrow/array.ts'
import { checkpoint, type Context } from '../formats/context.ts'
import type { ColumnInfo, TensorColumn } from '../formats/encodings/column.ts'
import type { Dataset, DatasetInfo, OpenFile, Shard } from './dataset.ts'

// Rows count through all shards, and a range runs from `start` up to but not including `end`.

const BATCH = { bytes: 16 * 2 ** 20, rows: 2 ** 16 }
const LISTED_NAMES = 12

function listNames(columns: { name: string }[]): string {
  const names = columns.slice(0, LISTED_NAMES).map(({ name }) => `"${name}"`)
  return (
    names.join(', ') + (columns.length > LISTED_NAMES ? ` and ${formatCount(columns.length - LISTED_NAMES)} more` : '')
  )
}

function noSuchColumn({ columns, badColumns, fields }: DatasetInfo, name: string | undefined): UserError {
  const bad = badColumns.find((column) => column.name === name || (name === undefined && columns.length === 0))
  if (bad) return new UserError(`Column "${bad.name}" cannot be read. ${bad.error}`)
  if (columns.length === 0) return new UserError('The file has no tensor column')
  const choices = listNames(columns)
  if (name === undefined)
    return new UserError(`There are ${plural(columns.length, 'tensor column')}; choose one with --column: ${choices}`)
  const field = fields.find((candidate) => candidate.name === name)
  if (field)
    return new UserError(`Column "${name}" is ${field.type}, not a tensor column. The tensor columns are ${choices}`)
  const nearest = closest(
    name,
    columns.map((column) => column.name),
  )
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 2)
  return new UserError(
    `There is no column "${name}". ${isNear ? `Did you mean "${nearest}"?` : `The tensor columns are ${choices}`}`,
  )
}

/** The tensor column of this name; without a name, the only one. */
export function findColumn(info: DatasetInfo, name?: string): ColumnInfo {
  const found = info.columns.find((column) => (name === undefined ? info.columns.length === 1 : column.name === name))
  if (!found) throw noSuchColumn(info, name)
  return found
}

/** A negative row counts from the end. */
export function resolveRow({ rows }: Pick<DatasetInfo, 'rows'>, row: number): number {
  if (Number.isInteger(row) && row >= -rows && row < rows) return row < 0 ? row + rows : row
  const has =
    rows === 0 ? 'no rows' : `${plural(rows, 'row')}, ${rows === 1 ? 'row 0' : `0 to ${formatCount(rows - 1)}`}`
  throw new UserError(`Row ${formatCount(row)} is out of range: the data has ${has}`)
}

/** The parts of a range that lie in each shard, in the shard's own row numbers. */
export function* shardRanges(
  { shards, info }: Dataset,
  start: number,
  end: number,
): Generator<{ shard: Shard; start: number; end: number }> {
  if (start >= end) return
  for (const row of [start, end - 1]) resolveRow(info, row < 0 ? row - info.rows : row)
  let [low, high] = [0, shards.length - 1]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (shards[middle].firstRow + shards[middle].rows <= start) low = middle + 1
    else high = middle
  }
  for (let index = low; index < shards.length && shards[index].firstRow < end; index++) {
    const { firstRow, rows } = shards[index]
    if (rows > 0)
      yield { shard: shards[index], start: Math.max(0, start - firstRow), end: Math.min(rows, end - firstRow) }
  }
}

/** A data set's column as one of its files holds it. */
export function columnIn({ columns, badColumns }: OpenFile, name: string, file: string): TensorColumn {
  const column = columns.find((candidate) => candidate.name === name)
  if (column) return column
  const why = badColumns.find((bad) => bad.name === name)?.error ?? 'It holds no tensors there'
  throw new UserError(`Column "${name}" cannot be read in ${file}. ${why}`)
}

interface Batch {
  column: TensorColumn
  /** In the data set; `start` and `end` are in the shard. */
  firstRow: number
  start: number
  end: number
}

/** Cuts a range into reads of bounded size, none of which crosses a shard, row group or record batch. */
async function* batchesOf(
  dataset: Dataset,
  name: string,
  first: number,
  last: number,
  context: Context,
): AsyncGenerator<Batch> {
  findColumn(dataset.info, name)
  for (const { shard, start: from, end: to } of shardRanges(dataset, first, last)) {
    const column = columnIn(await shard.open(context), name, shard.location.name)
    for (let start = from, end; start < to; start = end) {
      await checkpoint(context)
      end = to
      if (to - start > 1) {
        const weight = await column.weigh(start, context)
        const fitting = Math.min(BATCH.rows, Math.floor(BATCH.bytes / Math.max(1, weight.bytesPerRow)))
        end = Math.max(start + 1, Math.min(to, weight.end, start + fitting))
      }
      yield { column, firstRow: shard.firstRow + start, start, end }
    }
  }
}

/** Runs whose counts add up to `end - start`. For long ranges, use `scanRuns`. */
export async function readRuns(
  dataset: Dataset,
  column: string,
  start: number,
  end: number,
  context: Context,
): Promise<Run[]> {
  const parts: Run[][] = []
  for await (const batch of batchesOf(dataset, column, start, end, context)) {
    parts.push(await batch.column.read(batch.start, batch.end, context))
  }
  return parts.flat()
}

export function invalidRow(column: string, row: number, error: string): UserError {
  return new UserError(`Row ${formatCount(row)} of "${column}" is invalid. ${error}`)
}

/** Null for a null row; an invalid row is a UserError. A negative row counts from the end. */
export async function readTensor(
  dataset: Dataset,
  column: string,
  row: number,
  context: Context,
): Promise<Tensor | null> {
  const at = resolveRow(dataset.info, row)
  const [run] = await readRuns(dataset, column, at, at + 1, context)
  if (run.kind === 'invalid') throw invalidRow(column, at, run.error)
  return run.kind === 'null' ? null : tensorAt(run, 0)
}

/** Every row of a column, or of a range of it, in batches of bounded size and with progress. */
export async function* scanRuns(
  dataset: Dataset,
  column: string,
  context: Context,
  { start, end } = { start: 0, end: dataset.info.rows },
): AsyncGenerator<{ firstRow: number; runs: Run[] }> {
  const [label, total, quiet] = [`Reading ${column}`, end - start, { signal: context.signal }]
  for await (const batch of batchesOf(dataset, column, start, end, context)) {
    const { firstRow } = batch
    context.onProgress?.({ label, done: firstRow - start, total, unit: 'rows' })
    // Only finding the first row can take long enough to need progress of its own.
    yield { firstRow, runs: await batch.column.read(batch.start, batch.end, firstRow === start ? context : quiet) }
  }
}

/** Each row's physical shape, or null for a null row or an invalid shape. Neighbours may share an array. */
export async function readShapes(
  dataset: Dataset,
  column: string,
  start: number,
  end: number,
  context: Context,
): Promise<(number[] | null)[]> {
  const parts: (number[] | null)[][] = []
  for await (const batch of batchesOf(dataset, column, start, end, context)) {
    parts.push(await batch.column.readShapes(batch.start, batch.end, context))
  }
  return parts.flat()
}

/** Rows of a top-level field, as one array for each shard that they lie in. */
export async function readField(
  dataset: Dataset,
  fieldIndex: number,
  first: number,
  last: number,
  context: Context,
): Promise<ArrayData[]> {
  const arrays: ArrayData[] = []
  for (const { shard, start, end } of shardRanges(dataset, first, last)) {
    const { table } = await shard.open(context)
    if (table.unreadable.has(fieldIndex)) throw new UserError(table.unreadable.get(fieldIndex))
    arrays.push(await table.read([fieldIndex], start, end, context))
  }
  return arrays
}
