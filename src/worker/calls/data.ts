import { type Layout, layoutOf } from '../../core/tensor/tensor.ts'
import type { Context } from '../../formats/context.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Dataset, DatasetInfo, OpenOptions } from '../../dataset/dataset.ts'
import { type Member, openCollection } from '../../dataset/collection.ts'
import { indexAhead } from '../../dataset/index-ahead.ts'
import { likeliestPicture } from '../../dataset/likeliest.ts'
import { openDataset } from '../../dataset/open.ts'
import { readShapes } from '../../dataset/rows.ts'
import { type TableField, tableFields } from '../../jobs/table/fields.ts'
import { cachedTensor, type Cell, currentDataset, replaceDataset } from '../session.ts'

const host = { openSource: openWebSource }
/** How far to look for a row that is not null. */
const SEARCHED_ROWS = 4096

/** Opened, but not yet in use. */
let prepared: Dataset | null = null

/** Loads the two commonest readers before a file is chosen. */
export async function warm(_request: object): Promise<void> {
  await Promise.all([import('../../formats/parquet/open.ts'), import('../../formats/ipc/open.ts')])
}

export async function group({ locations }: { locations: Location[] }, context: Context): Promise<Member[]> {
  return (await openCollection(locations, host, context)).members
}

/** Leaves the open data set alone until `adopt`, since the page may yet cancel. */
export async function prepare(
  { locations, options }: { locations: Location[]; options: OpenOptions },
  context: Context,
): Promise<{ info: DatasetInfo; fields: TableField[]; firstColumn: string | null }> {
  const dataset = await openDataset(locations, options, host, context)
  const [fields, first] = await Promise.all([tableFields(dataset, context), likeliestPicture(dataset, context)])
  context.signal?.throwIfAborted()
  prepared = dataset
  return { info: dataset.info, fields, firstColumn: first?.name ?? null }
}

export function adopt(_request: object): Promise<void> {
  return replaceDataset(prepared)
}

export function close(_request: object): Promise<void> {
  return replaceDataset((prepared = null))
}

/** Null for a null row. */
export async function layout(cell: Cell, context: Context): Promise<Layout | null> {
  const tensor = await cachedTensor(cell, context)
  return tensor && layoutOf(tensor)
}

/** The first row that is not null, or row 0 if there is none near the start. */
export async function firstTensor(
  { column }: { column: string },
  context: Context,
): Promise<{ row: number; layout: Layout | null }> {
  const dataset = currentDataset()
  const first = await layout({ column, row: 0 }, context)
  const limit = first ? 0 : Math.min(dataset.info.rows, SEARCHED_ROWS)
  for (let start = 1; start < limit; start *= 2) {
    const found = (await readShapes(dataset, column, start, Math.min(2 * start, limit), context)).findIndex(Boolean)
    if (found >= 0) return { row: start + found, layout: await layout({ column, row: start + found }, context) }
  }
  return { row: 0, layout: first }
}

export function indexColumn({ column }: { column: string }, context: Context): Promise<void> {
  return indexAhead(currentDataset(), column, context)
}
