import { UserError } from '../errors.ts'
import { dimKind } from '../tensor/dim-names.ts'
import { type DType, DTYPES } from '../tensor/dtype.ts'
import { identity } from '../tensor/permutation.ts'
import type { View } from '../tensor/view.ts'
import { formatShape, plural } from '../text/format.ts'
import type { Recipe } from './recipe.ts'

/** A recipe's value edits, worked out for one layout. */
export interface Arithmetic extends Pick<Recipe, 'scale' | 'shift' | 'round'> {
  /** The dimension of the logical result that the numbers run along; null where one serves for all. */
  channel: number | null
}

export function editsValues({ scale, shift, round, cast }: Recipe): boolean {
  return Boolean(scale ?? shift ?? cast ?? round)
}

export function resultDtype(read: DType, { scale, shift, cast }: Recipe): DType {
  return cast ?? ((scale || shift) && DTYPES[read].kind !== 'float' ? 'float32' : read)
}

export function planArithmetic(recipe: Recipe, { dtype, shape }: View, names: string[] | null): Arithmetic | null {
  const { scale, shift, round } = recipe
  // Integers are round already, and float64 cannot hold the largest of them.
  if (!scale && !shift && !(round && DTYPES[dtype].kind === 'float')) return null
  const count = channelCount(scale, shift)
  return { scale, shift, round, channel: count > 1 ? channelDim(count, shape, names) : null }
}

/** How many channels these lists are for. One number goes with any list. */
export function channelCount(...lists: (readonly number[] | undefined)[]): number {
  const counts = [...new Set(lists.map((list) => list?.length ?? 1))].filter((count) => count !== 1)
  if (counts.length > 1 || counts[0] === 0)
    throw new UserError(`There are ${counts.join(' and ')} numbers; give one, or one for each channel`)
  return counts[0] ?? 1
}

/** The dimension that is named as channels, or else the only one of that size whose name says nothing else. */
function channelDim(count: number, shape: number[], names: string[] | null): number {
  const dims = identity(shape.length)
  const kinds = dims.map((dim) => (names && shape.length > 1 ? dimKind(names[dim]) : null))
  const kind = kinds.includes('C') ? 'C' : null
  const fitting = dims.filter((dim) => kinds[dim] === kind && shape[dim] === count)
  if (fitting.length === 1) return fitting[0]
  const row = formatShape(shape, names)
  throw new UserError(
    fitting.length === 0
      ? `There are ${plural(count, 'number')}, one for each channel, but ${row} does not have ${count} channels`
      : `Several dimensions of ${row} could be the ${count} channels; name the right one C`,
  )
}
