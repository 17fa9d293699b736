import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { byteLengthOf, elementCount } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import type { Declared } from './encoding.ts'
import { sizeReader, startsOf } from './storage.ts'

/** Gives a row's shape, or says what is wrong with it. The same array is filled for every row. */
export type ShapeReader = (row: number) => number[] | string

export function isSize(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0
}

export function isShape(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(isSize)
}

function rankProblem(rank: number): string {
  return `The shape has ${formatCount(rank)} dimensions, above the limit of ${LIMITS.rank}`
}

export function checkRank(rank: number): void {
  if (rank > LIMITS.rank) throw new UserError(rankProblem(rank))
}

export function checkLimits({
  dtype,
  shape,
  uniformShape,
}: Pick<Declared, 'dtype' | 'shape'> & Partial<Declared>): void {
  checkRank((shape ?? uniformShape ?? []).length)
  if (shape) checkSize(`A tensor of shape ${formatShape(shape)}`, byteLengthOf({ dtype, shape }), LIMITS.tensorBytes)
}

export function countProblem(shape: number[], count: number): string {
  return `The shape ${formatShape(shape)} needs ${plural(elementCount(shape), 'element')}, but the row has ${formatCount(count)}`
}

/** Null where the shape has the rank and every size that the type fixes. */
export function sizesProblem(shape: number[], sizes: (number | null)[] | null): string | null {
  if (!sizes) return null
  let fits = shape.length === sizes.length
  for (let dim = 0; fits && dim < sizes.length; dim++) fits = sizes[dim] === null || sizes[dim] === shape[dim]
  return fits ? null : `The row has shape ${formatShape(shape)}, but the column declares ${formatShape(sizes)}`
}

/** Reads shapes that are stored as lists of integers. */
export function listedShapes(lists: ArrayData): ShapeReader {
  const [startOf, sizeAt] = [startsOf(lists), sizeReader(lists.children[0])]
  const shape: number[] = []
  return (row) => {
    if (!isValid(lists, row)) return 'The row has values, but its shape is null'
    const start = startOf(row)
    const rank = startOf(row + 1) - start
    if (rank > LIMITS.rank) return rankProblem(rank)
    shape.length = rank
    for (let dim = 0; dim < rank; dim++) shape[dim] = sizeAt(start + dim)
    return shape.includes(NaN) ? "The row's shape has a size that is negative or null" : shape
  }
}
