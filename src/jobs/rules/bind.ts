import { UserError } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { appendRange, countRows, intersect, listRows, rangesOfParts, type RowRanges } from '../../core/recipe/ranges.ts'
import type { Selector } from '../../core/recipe/recipe.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../export/request.ts'
import { queryOrder } from '../table/order.ts'
import type { BoundRule } from './apply.ts'
import { rowsInFiles } from './files.ts'
import { requireMadeFor } from './fingerprint.ts'

/** The column's rules with the rows that they pick in this data set. Those that do nothing here are left out. */
export async function bindRules(dataset: Dataset, edit: ColumnEdit, context: Context): Promise<BoundRule[]> {
  await requireMadeFor(dataset, edit, context)
  const { shape, uniformShape } = findColumn(dataset.info, edit.column)
  const flat = (shape ?? uniformShape)?.length === 1
  const bound: BoundRule[] = []
  for (const [index, { rows, recipe }] of (edit.rules ?? []).entries()) {
    if (isEmptyRecipe(recipe)) continue
    const ranges = await pickRows(dataset, rows, context)
    // A split without rows must still change its type as its namesakes do.
    const whole = countRows(ranges) === dataset.info.rows && (ranges.length > 0 || picksEmpty(dataset, rows))
    const numbered = !whole || Boolean(rows.at ?? rows.where)
    if (ranges.length > 0 || whole) bound.push({ index, recipe, ranges, whole, numbered, flat })
  }
  return bound
}

function picksEmpty(dataset: Dataset, { at, where, in: patterns }: Selector): boolean {
  return !at && !where && rowsInFiles(dataset, patterns) !== null
}

export async function pickRows(dataset: Dataset, selector: Selector, context: Context): Promise<RowRanges> {
  const { at, where = [] } = selector
  const inFiles = rowsInFiles(dataset, selector.in)
  if (!inFiles) return []
  try {
    const named = at ? intersect(rangesOfParts(at, dataset.info.rows), inFiles) : inFiles
    if (where.length === 0) return named
    const only = { label: '', rows: listRows(named) }
    const ranges: RowRanges = []
    for (const row of (await queryOrder(dataset, { filters: where, only, shape: null, sort: null }, context))!)
      appendRange(ranges, row, row + 1)
    return ranges
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${dataset.info.name}: ${error.message}`) : error
  }
}
