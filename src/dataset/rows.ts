import type { Field } from 'apache-arrow'
import { closest, distance } from 'fastest-levenshtein'
import { UserError } from '../core/errors.ts'
import { type Run, type Tensor, tensorAt } from '../core/tensor/tensor.ts'
import { formatCount, plural } from '../core/text/format.ts'
import type { ArrayData } from '../formats/arrow/array.ts'
import { fieldAt } from '../formats/arrow/types.ts'
import type { Context } from '../formats/context.ts'
import { type ColumnInfo, mainColumns, type TensorColumn } from '../formats/encodings/column.ts'
import type { FieldPath } from '../formats/table.ts'
import { type Piece, piecesOf, type ScalesOf } from './batches.ts'
import type { Dataset, DatasetInfo, OpenFile } from './dataset.ts'
import { rowRange, type RowSelection } from './selection.ts'

// Rows count through all shards, and a range runs from `start` up to but not including `end`.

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

/** Plain lists in a list of structs, such as boxes, only go with the other tensors. */
function meantColumns(info: DatasetInfo): ColumnInfo[] {
  const columns = mainColumns(info.columns)
  const leading = columns.filter(({ inSteps, keepsType }) => !inSteps || keepsType !== 'list')
  return leading.length > 0 ? leading : columns
}

/** There may be thousands of columns, and a pass asks for each. */
const byName = new WeakMap<ColumnInfo[], Map<string, ColumnInfo>>()

export function columnNamed<Column extends ColumnInfo>(
  { columns }: { columns: Column[] },
  name: string,
): Column | undefined {
  if (!byName.has(columns)) byName.set(columns, new Map(columns.map((column) => [column.name, column])))
  return byName.get(columns)!.get(name) as Column | undefined
}

/** The tensor column of this name; without a name, the only one. */
export function findColumn(info: DatasetInfo, name?: string): ColumnInfo {
  const matching = name === undefined ? meantColumns(info) : [columnNamed(info, name)]
  if (matching.length !== 1 || !matching[0]) throw noSuchColumn(info, name)
  return matching[0]
}

/** A negative row counts from the end. */
export function resolveRow({ rows }: Pick<DatasetInfo, 'rows'>, row: number): number {
  if (Number.isInteger(row) && row >= -rows && row < rows) return row < 0 ? row + rows : row
  const has =
    rows === 0 ? 'no rows' : `${plural(rows, 'row')}, ${rows === 1 ? 'row 0' : `0 to ${formatCount(rows - 1)}`}`
  throw new UserError(`Row ${formatCount(row)} is out of range: the data has ${has}`)
}

function rowsBetween({ info }: Dataset, start: number, end: number): RowSelection {
  if (start < end) for (const row of [start, end - 1]) resolveRow(info, row < 0 ? row - info.rows : row)
  return rowRange(start, Math.max(0, end - start))
}

/** A data set's column as one of its files holds it. */
export function columnIn(open: OpenFile, name: string, file: string): TensorColumn {
  const column = columnNamed(open, name)
  if (column) return column
  const why = open.badColumns.find((bad) => bad.name === name)?.error ?? 'It holds no tensors there'
  throw new UserError(`Column "${name}" cannot be read in ${file}. ${why}`)
}

/** For `batchesOf`: tensor columns by name, and ordinary fields by path. */
export function scalesOf(columns: (string | FieldPath)[]): ScalesOf {
  return (file, { location }) =>
    columns.map((column) => (row, context, until) => {
      if (typeof column === 'string') return columnIn(file, column, location.name).weigh(row, context, until)
      if (file.table.unreadable.has(column[0])) throw new UserError(file.table.unreadable.get(column[0]))
      return file.table.weigh(column, row, context, until)
    })
}

/** The pieces of one column, to read on this thread. */
async function* piecesWithFiles(
  dataset: Dataset,
  column: string | FieldPath,
  rows: RowSelection,
  context: Context,
  bytes?: number,
): AsyncGenerator<[Piece, OpenFile]> {
  if (typeof column === 'string') findColumn(dataset.info, column)
  for await (const piece of piecesOf(dataset, rows, scalesOf([column]), context, bytes)) {
    yield [piece, await dataset.shards[piece.shard].open(context)]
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
  for await (const [piece, file] of piecesWithFiles(dataset, column, rowsBetween(dataset, start, end), context)) {
    parts.push(await columnIn(file, column, piece.file.location.name).read(piece.start, piece.end, context))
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
  for await (const [piece, file] of piecesWithFiles(dataset, column, rowsBetween(dataset, start, end), context)) {
    const { firstRow } = piece
    context.onProgress?.({ label: `Reading ${column}`, done: firstRow - start, total: end - start, unit: 'rows' })
    // Only finding the first row can take long enough to need progress of its own.
    const reading = firstRow === start ? context : { signal: context.signal }
    const runs = await columnIn(file, column, piece.file.location.name).read(piece.start, piece.end, reading)
    yield { firstRow, runs }
  }
}

/** Visits the physical shape of each selected row, as `readShapes` gives it, until `visit` returns false. */
export async function scanShapes(
  dataset: Dataset,
  column: string,
  rows: RowSelection,
  visit: (shape: number[] | null, row: number) => boolean | void,
  context: Context,
  batchBytes?: number,
): Promise<void> {
  let done = 0
  for await (const [piece, file] of piecesWithFiles(dataset, column, rows, context, batchBytes)) {
    const { start, end, firstRow, picks } = piece
    context.onProgress?.({ label: `Reading the shapes of ${column}`, done, total: rows.count, unit: 'rows' })
    const reading = done === 0 ? context : { signal: context.signal }
    const shapes = await columnIn(file, column, piece.file.location.name).readShapes(start, end, reading)
    for (const at of picks ?? shapes.keys()) if (visit(shapes[at], firstRow + at) === false) return
    done += picks?.length ?? shapes.length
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
  const shapes: (number[] | null)[] = []
  await scanShapes(dataset, column, rowsBetween(dataset, start, end), (shape) => void shapes.push(shape), context)
  return shapes
}

/** A range of an ordinary field's rows, in arrays of bounded size. */
export async function* scanField(
  dataset: Dataset,
  path: FieldPath,
  start: number,
  end: number,
  context: Context,
): AsyncGenerator<{ firstRow: number; array: ArrayData; field: Field }> {
  for await (const [piece, { table }] of piecesWithFiles(dataset, path, rowsBetween(dataset, start, end), context)) {
    const array = await table.read(path, piece.start, piece.end, context)
    yield { firstRow: piece.firstRow, array, field: fieldAt(table.schema, path) }
  }
}
