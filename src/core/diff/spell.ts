import type { DimRef, Recipe, Slice, Take } from '../recipe/recipe.ts'
import { shortLabel } from '../tensor/dim-names.ts'
import { identity, inverse, isIdentity, movesDims, permuted } from '../tensor/permutation.ts'
import { type Layout, sameItems } from '../tensor/tensor.ts'
import { ordersFor, type Placement, product } from './locate.ts'
import type { Source } from './sources.ts'

export interface Found {
  a: Layout
  b: Layout
  source: Source
  placement: Placement
  /** Whether A's rows differ in shape. One row then does not tell how a size or a crop is meant. */
  varies: boolean
}

/** Null unless each can be typed plainly, and means one dimension. */
function usable(names: string[] | null | undefined): string[] | null {
  const arePlain = names?.every((name) => /^[A-Za-z_]+\d*$/.test(name))
  return names && arePlain && new Set(names.map((name) => name.toLowerCase())).size === names.length ? names : null
}

function ownNames({ dimNames, impliedNames, permutation, shape }: Layout, rank: number): string[] | null {
  if (dimNames) return usable(permuted(dimNames, permutation))
  return impliedNames ? [...impliedNames, ...(rank > shape.length ? ['C'] : [])] : null
}

function reshapes({ a, source: { shape }, varies }: Found, names: string[] | null): Recipe[] {
  const withSizes = (sizes: number[]): Recipe => ({ as: { ...(names && { names }), sizes } })
  if (!varies) return [withSizes(shape)]
  const ways = [withSizes(shape), ...shape.map((_, dim) => withSizes(shape.with(dim, -1)))]
  if (shape.length !== a.shape.length) return ways
  const [order] = ordersFor(shape, a.shape)
  if (!order || !sameItems(permuted(a.shape, order), shape)) return ways
  const from = order.map((dim) => shortLabel(a.dimNames, dim))
  return [...ways, { as: { names: names ?? shape.map((_, dim) => shortLabel(null, dim)), from } }]
}

/** The slices that give `size` indices from `first`: counted from the start, as margins, or counted from the end. */
function slices(first: number, step: number, size: number, room: number, varies: boolean): Slice[] {
  const end = first + (size - 1) * step + 1
  const stride = step === 1 ? null : step
  const margin = end + step > room ? null : end - room
  const fromStart: Slice = [first || null, margin === null && step > 1 ? null : end, stride]
  return varies ? [fromStart, [first || null, margin, stride], [first - room, margin, stride]] : [fromStart]
}

/**
 * The recipes that say a placement, which agree on the row in which it was found. With `channel`, that dimension of B
 * is named C, so that a list of numbers runs along it.
 */
export function spell(found: Found, channel: number | null = null): Recipe[] {
  const { a, b, source, placement, varies } = found
  const { order, starts, steps, channels } = placement
  const namesOfB = usable(b.dimNames ?? b.impliedNames)
  let names = source.isReshaped ? namesOfB && permuted(namesOfB, inverse(order)) : ownNames(a, order.length)
  if (channel !== null) names = identity(order.length).map((dim) => (dim === order[channel] ? 'C' : `d${dim}`))
  const refer = (dim: number): DimRef => names?.[dim] ?? dim

  let readings: Recipe[] = source.isReshaped ? reshapes(found, names) : [{}]
  if (channel !== null && !source.isReshaped) {
    const { permutation } = a
    const stored = permuted(names!, permutation && inverse(permutation))
    readings = [{ as: { names: stored }, ...(movesDims(permutation) && { permutation: [...permutation] }) }]
  }

  const takes: Take[][] = []
  const flip: DimRef[] = []
  for (const [from, at] of inverse(order).entries()) {
    const dim = refer(from)
    const room = source.shape[from]
    const size = b.shape[at]
    if (at === channels?.dim) {
      if (size !== room || !(isIdentity(channels.picks) || isIdentity(channels.picks.toReversed())))
        takes.push([{ dim, indices: channels.picks }])
      else if (!isIdentity(channels.picks)) flip.push(dim)
      continue
    }
    const first = Math.min(starts[at], starts[at] + (size - 1) * steps[at])
    if (size < room) takes.push(slices(first, Math.abs(steps[at]), size, room, varies).map((slice) => ({ dim, slice })))
    if (steps[at] < 0) flip.push(dim)
  }
  // A grey picture gains its channel by being asked for it.
  const isReordered = !isIdentity(order) || (!source.isReshaped && order.length > a.shape.length && !channels)
  const moves = { ...(flip.length > 0 && { flip }), ...(isReordered && { to: order.map(refer) }) }
  return readings.flatMap((reading) =>
    Array.from(product(takes), (take) => ({ ...reading, ...(take.length > 0 && { take }), ...moves })),
  )
}
