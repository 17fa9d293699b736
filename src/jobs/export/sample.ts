import type { Recipe } from '../../core/recipe/recipe.ts'
import { elementCount, type Layout, layoutOf, sameItems } from '../../core/tensor/tensor.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns, scanShapes } from '../../dataset/rows.ts'
import { rowRange, type RowSelection, within } from '../../dataset/selection.ts'

/** The first row is nearly always the one that is wanted, so little is read beyond it. */
const SEARCH_BYTES = 2 ** 16

/** The layout of the first selected row that is not null. */
export async function sampleLayout(
  dataset: Dataset,
  column: ColumnInfo,
  recipe: Recipe,
  rows: RowSelection,
  context: Context,
): Promise<Layout> {
  let found = await firstLayout(dataset, column, rows, context)
  // The rows that are left out still tell what the column is like.
  if (!found && rows.count < dataset.info.rows)
    found = await firstLayout(dataset, column, rowRange(0, dataset.info.rows), context)
  return found?.layout ?? assumedLayout(column, recipe)
}

/** Null where no selected row holds a tensor, and the type does not tell either. */
export async function firstLayout(
  dataset: Dataset,
  column: ColumnInfo,
  rows: RowSelection,
  context: Context,
): Promise<{ row: number; layout: Layout } | null> {
  if (column.shape) return { row: rows.at(0), layout: layoutOf({ ...column, shape: column.shape }) }
  let found: { row: number } | undefined
  const note = (shape: number[] | null, row: number): boolean => {
    if (shape) found = { row }
    return !shape
  }
  await scanShapes(dataset, column.name, rows, note, context, SEARCH_BYTES)
  if (!found) return null
  const { row } = found
  const [run] = await readRuns(dataset, column.name, row, row + 1, context)
  // An invalid row is reported if it comes to be written.
  if (run.kind !== 'tensors') return firstLayout(dataset, column, within(rows, row + 1, Infinity), context)
  return { row, layout: layoutOf(run) }
}

export async function allShapesEqual(
  dataset: Dataset,
  column: ColumnInfo,
  first: number[],
  rows: RowSelection,
  context: Context,
): Promise<boolean> {
  let equal = true
  await scanShapes(dataset, column.name, rows, (shape) => (equal = !shape || sameItems(shape, first)), context)
  return equal
}

/** With no row to look at, any layout that the type allows and the recipe fits gives the same schema. */
function assumedLayout({ dtype, dimNames, permutation, uniformShape }: ColumnInfo, { as }: Recipe): Layout {
  const sizes = as?.sizes?.map(Math.abs)
  const shape = sizes ? [elementCount(sizes)] : (uniformShape ?? [null]).map((size) => size ?? 1)
  return { dtype, shape, dimNames: sizes ? null : dimNames, permutation: sizes ? null : permutation }
}
