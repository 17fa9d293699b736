import type { Field } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import type { RowFigures } from '../../core/stats/row-figures.ts'
import { formatNames, plural } from '../../core/text/format.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import type { Context } from '../../formats/context.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanField, scanShapes } from '../../dataset/rows.ts'
import { countBefore, rowList } from '../../dataset/selection.ts'
import { type TableField, tableFields } from './fields.ts'
import { figureNamed } from './figures.ts'
import { figureTest, rowTest } from './filter.ts'
import { isFilterable, isFiltered, type RowQuery, shapeKey } from './query.ts'
import { SortKeys } from './sort-keys.ts'
import { orderedCategories, valueReader } from './values.ts'

/** Sorting takes about 20 bytes a row. */
const MOST_ROWS = 200_000_000

/**
 * The rows that a query lists, in its order; null for all of them as they are. With `measure`, which gives the figures
 * of a tensor column's every row, the query may name those.
 */
export async function queryOrder(
  dataset: Dataset,
  query: RowQuery,
  context: Context,
  measure?: (column: string) => Promise<RowFigures>,
): Promise<Uint32Array | null> {
  const { filters, shape, only, sort } = query
  const total = dataset.info.rows
  if (!isFiltered(query) && !sort) return null
  if (!only && total > MOST_ROWS) throw new UserError(`At most ${plural(MOST_ROWS, 'row')} can be filtered or sorted`)
  let rows = only?.rows.filter((row) => row < total) ?? new Uint32Array(total).map((_, row) => row)
  const fields = await tableFields(dataset, context)
  const filterable = fields.filter(isFilterable)
  const sortable = fields.filter(({ comparable }) => comparable)

  for (const filter of filters) {
    const named = figureNamed(filter.field, fields)
    if (named && measure) {
      const passes = figureTest(filter)
      const figures = (await measure(named.column))[named.figure]
      rows = rows.filter((row) => passes(figures[row]))
      continue
    }
    let kept = 0
    await visitRows(dataset, fieldNamed(filterable, filter.field), rows, context, (array, field, feature) => {
      const passes = rowTest(filter, array, field, feature)
      return (cell, index) => {
        if (passes(cell)) rows[kept++] = rows[index]
      }
    })
    rows = rows.slice(0, kept)
  }
  if (shape) {
    let kept = 0
    const keep = (found: number[] | null, row: number): void => {
      if (shapeKey(found) === shape.shape) rows[kept++] = row
    }
    await scanShapes(dataset, shape.column, rowList(rows.slice()), keep, context)
    rows = rows.slice(0, kept)
  }
  if (!sort && !only?.ranks) return rows
  const keys = new SortKeys(rows.length)
  const named = sort && figureNamed(sort.field, fields)
  if (!sort) {
    const picked = rowList(only!.rows)
    rows.forEach((row, index) => keys.set(index, only!.ranks![countBefore(picked, row)]))
  } else if (named && measure) {
    const figures = (await measure(named.column))[named.figure]
    rows.forEach((row, index) => keys.set(index, figures[row]))
  } else {
    await visitRows(dataset, fieldNamed(sortable, sort.field), rows, context, (array, field) => {
      const read = valueReader(array, field)
      const categories = orderedCategories(array, field)
      if (categories) keys.orderBy(categories)
      return (cell, index) => {
        const value = read(cell)
        keys.set(index, categories && value !== null ? String(value) : value)
      }
    })
  }
  return (await keys.order(sort?.descending ?? true, context)).map((index) => rows[index])
}

function fieldNamed(fields: TableField[], name: string): TableField {
  const field = fields.find((own) => own.name === name)
  if (field) return field
  const choices = fields.length > 0 ? `. Choose among ${formatNames(fields.map((own) => own.name))}` : ''
  throw new UserError(`There is no ordinary column "${name}"${choices}`)
}

/** Visits each of the ascending `rows`, with its place in a batch of the field and its index in `rows`. */
async function visitRows(
  dataset: Dataset,
  { name, path, feature }: TableField,
  rows: Uint32Array,
  context: Context,
  visitorOf: (array: ArrayData, field: Field, feature: unknown) => (cell: number, index: number) => void,
): Promise<void> {
  if (rows.length === 0) return
  const [start, end] = [rows[0], rows.at(-1)! + 1]
  const batches = scanField(dataset, path, start, end, { signal: context.signal })
  let index = 0
  for await (const { firstRow, array, field } of batches) {
    context.onProgress?.({ label: `Reading ${name}`, done: firstRow - start, total: end - start, unit: 'rows' })
    const visit = visitorOf(array, field, feature)
    for (; index < rows.length && rows[index] < firstRow + array.length; index++) visit(rows[index] - firstRow, index)
  }
}
