import type { Recipe } from '../../core/recipe/recipe.ts'
import { elementCount, type Layout, sameItems } from '../../core/tensor/tensor.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readShapes, readTensor } from '../../dataset/rows.ts'
import type { RowSelection } from './rows.ts'

const SHAPE_BATCH = 64

async function* shapesOf(
  dataset: Dataset,
  column: ColumnInfo,
  rows: RowSelection,
  context: Context,
): AsyncGenerator<[row: number, shape: number[]]> {
  for (let index = 0, span = 1; index < rows.count; span = Math.min(span * 2, SHAPE_BATCH)) {
    const start = rows.at(index)
    const end = Math.min(start + span, rows.at(rows.count - 1) + 1)
    context.onProgress?.({
      label: `Reading the shapes of ${column.name}`,
      done: index,
      total: rows.count,
      unit: 'rows',
    })
    const shapes = await readShapes(dataset, column.name, start, end, context)
    for (; index < rows.count && rows.at(index) < end; index++) {
      const shape = shapes[rows.at(index) - start]
      if (shape) yield [rows.at(index), shape]
    }
  }
}

/** The layout of the first selected row that is not null. */
export async function sampleLayout(
  dataset: Dataset,
  column: ColumnInfo,
  recipe: Recipe,
  rows: RowSelection,
  context: Context,
): Promise<Layout> {
  const layoutOf = ({ dtype, dimNames, permutation }: Omit<Layout, 'shape'>, shape: number[]): Layout => ({
    dtype,
    shape,
    dimNames,
    permutation,
  })
  if (column.shape) return layoutOf(column, column.shape)
  for await (const [row, shape] of shapesOf(dataset, column, rows, context)) {
    return layoutOf((await readTensor(dataset, column.name, row, context)) ?? column, shape)
  }
  return assumedLayout(column, recipe)
}

export async function allShapesEqual(
  dataset: Dataset,
  column: ColumnInfo,
  first: number[],
  rows: RowSelection,
  context: Context,
): Promise<boolean> {
  for await (const [, shape] of shapesOf(dataset, column, rows, context)) if (!sameItems(shape, first)) return false
  return true
}

/** With no row to look at, any layout that the type allows and the recipe fits gives the same schema. */
function assumedLayout({ dtype, dimNames, permutation, uniformShape }: ColumnInfo, { as }: Recipe): Layout {
  const sizes = as?.sizes?.map(Math.abs)
  const shape = sizes ? [elementCount(sizes)] : (uniformShape ?? [null]).map((size) => size ?? 1)
  return { dtype, shape, dimNames: sizes ? null : dimNames, permutation: sizes ? null : permutation }
}
