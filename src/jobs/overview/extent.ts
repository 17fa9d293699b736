// How much the page reads before it is asked to read everything.
import { itemSize } from '../../core/tensor/dtype.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import type { Dataset, DatasetInfo } from '../../dataset/dataset.ts'
import { columnIn } from '../../dataset/rows.ts'
import { CONTAINERS } from '../../formats/containers.ts'
import type { Context } from '../../formats/context.ts'
import { type ColumnInfo, mainColumns } from '../../formats/encodings/column.ts'
import { type Range, rowsWithin, spreadRanges } from '../scan/sample.ts'
import { type Extent, isSmall } from './ask.ts'

const MiB = 2 ** 20
/** The first rows need no search, so they are there at once. */
const GLIMPSE = { rows: 64, bytes: MiB }
/** Each is read in well under a second. Short rows are cheap, and one of them says little. */
const SAMPLE = { rows: 256, shortRows: 4096, shortRowBytes: 256, bytes: 32 * MiB, remoteBytes: 4 * MiB }
/** Of a checkpoint, or a table of very many columns. */
const SAMPLED_COLUMNS = { glimpse: 24, sample: 512 }

export const isRemote = ({ shards }: Dataset): boolean => shards[0].location.kind === 'url'

const sampleBytes = (dataset: Dataset): number => (isRemote(dataset) ? SAMPLE.remoteBytes : SAMPLE.bytes)

/** Of one row. Where the type does not tell, the column's share of the files stands in. */
function bytesOf({ shape, dtype }: ColumnInfo, { bytes, rows, columns }: DatasetInfo): number {
  return shape ? elementCount(shape) * itemSize(dtype) : bytes / rows / columns.length
}

/** All columns, or where even one row of each is too much, some from all over. */
export function columnsWithin(dataset: Dataset, extent: Extent): string[] {
  const { info } = dataset
  const columns = mainColumns(info.columns)
  if (extent === 'whole') return columns.map(({ name }) => name)
  const pace = Math.ceil(columns.length / SAMPLED_COLUMNS[extent])
  const spread = columns.filter((_, index) => index % pace === 0)
  if (info.rows > 1) return spread.map(({ name }) => name)
  let left = extent === 'sample' ? sampleBytes(dataset) : GLIMPSE.bytes
  return spread
    .toSorted((a, b) => bytesOf(a, info) - bytesOf(b, info))
    .filter((column) => (left -= bytesOf(column, info)) >= 0)
    .map(({ name }) => name)
}

async function firstRows(dataset: Dataset, column: string, context: Context): Promise<Range[]> {
  const first = { start: 0, end: 0 }
  const all = { start: 0, end: dataset.info.rows }
  for await (const { row } of rowsWithin(dataset, column, all, GLIMPSE, context)) first.end = row + 1
  return [first]
}

/** The first row from `row` on that starts a row group or a file. */
async function groupStart({ shards }: Dataset, column: string, row: number, context: Context): Promise<number> {
  const shard = shards.findLast(({ firstRow }) => firstRow <= row)!
  const { firstRow, location } = shard
  if (row === firstRow) return row
  const { end } = await columnIn(await shard.open(context), column, location.name).weigh(row - firstRow - 1, context)
  return firstRow + end
}

/** To reach the middle of a compressed or paged group is to fetch much of what lies before it. */
async function groupHeads(dataset: Dataset, column: string, count: number, context: Context): Promise<Range[]> {
  const { rows } = dataset.info
  const found = new Set<number>()
  for (const { start } of spreadRanges(rows, count)) found.add(await groupStart(dataset, column, start, context))
  const starts = [...found].filter((start) => start < rows)
  const length = Math.ceil(count / starts.length)
  return starts.map((start, index) => ({ start, end: Math.min(start + length, starts[index + 1] ?? rows) }))
}

/** The rows to read of these columns. */
export async function rangesWithin(
  dataset: Dataset,
  names: string[],
  extent: Extent,
  context: Context,
): Promise<Range[]> {
  const { info } = dataset
  if (extent === 'whole' || info.rows <= 1) return spreadRanges(info.rows, Infinity)
  const small = isSmall(info.bytes, isRemote(dataset))
  if (extent === 'glimpse' && !small && names.length === 1) return firstRows(dataset, names[0], context)

  const asked = new Set(names)
  const decoded = info.columns.reduce((sum, column) => sum + (asked.has(column.name) ? bytesOf(column, info) : 0), 0)
  const rowBytes = Math.max(decoded, info.bytes / info.rows)
  const fitting = (rows: number, bytes: number): number =>
    Math.max(1, Math.min(info.rows, rows, Math.floor(bytes / rowBytes)))
  if (extent === 'glimpse' && !small) return [{ start: 0, end: fitting(GLIMPSE.rows, GLIMPSE.bytes) }]

  const count = fitting(
    rowBytes <= SAMPLE.shortRowBytes ? SAMPLE.shortRows : SAMPLE.rows,
    small ? SAMPLE.bytes : sampleBytes(dataset),
  )
  const isSearched = info.codec !== 'none' || CONTAINERS[info.format].paged
  return isRemote(dataset) && !small && isSearched
    ? groupHeads(dataset, names[0], count, context)
    : spreadRanges(info.rows, count)
}
