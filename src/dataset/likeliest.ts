import { UserError } from '../core/errors.ts'
import { elementCount } from '../core/tensor/tensor.ts'
import type { Context } from '../formats/context.ts'
import type { ColumnInfo } from '../formats/encodings/column.ts'
import type { Dataset } from './dataset.ts'
import { readShapes } from './rows.ts'

/** Of the columns whose type does not give their shape, only so many have their first row read. */
const MOST_READ = 12
const LEAST_SIDE = 8

function shapeScore(shape: number[]): number {
  const sides = shape.filter((size) => size >= LEAST_SIDE).length
  const rank = shape.filter((size) => size > 1).length
  const colour = [shape.at(-1), shape.at(-3), shape[0]].some((size) => size === 3 || size === 4)
  if (elementCount(shape) === 0) return 0
  if (sides >= 2) return (colour ? 80 : 50) - (rank > (colour ? 3 : 2) ? 10 : 0)
  // A long flat list may be a picture that has lost its shape.
  if (rank === 1) return elementCount(shape) >= 24 * 24 ? 25 : 5
  return rank > 1 ? (colour && rank > 2 ? 30 : 15) : 1
}

function hintScore({ name, dtype }: ColumnInfo): number {
  const named = /mask|label|seg|depth|embed|token|_ids?$/i.test(name)
    ? -4
    : /image|img|rgb|pixel|photo|picture/i.test(name)
      ? 4
      : 0
  return named + (dtype === 'uint8' ? 2 : 0)
}

/** Null where the first row is null or cannot be read. */
async function firstShape(dataset: Dataset, column: string, context: Context): Promise<number[] | null> {
  try {
    return (await readShapes(dataset, column, 0, Math.min(1, dataset.info.rows), context))[0] ?? null
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

/** The column to show first: the first of those most like a colour picture. Null if there is no tensor column. */
export async function likeliestPicture(dataset: Dataset, context: Context): Promise<ColumnInfo | null> {
  const { columns } = dataset.info
  if (columns.length < 2) return columns[0] ?? null
  const toRead = new Set(
    columns
      .filter(({ shape }) => !shape)
      .toSorted((a, b) => hintScore(b) - hintScore(a))
      .slice(0, MOST_READ),
  )
  const scores = await Promise.all(
    columns.map(async (column) => {
      const shape = toRead.has(column) ? await firstShape(dataset, column.name, context) : column.shape
      // Later rows of a column of several dimensions may still be pictures.
      const unseen = column.uniformShape?.length === 1 ? 0 : 20
      return (shape ? shapeScore(shape) : unseen) + hintScore(column)
    }),
  )
  return columns[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]
}
