import { identity, inverse, isIdentity, permuted } from '../tensor/permutation.ts'
import { elementCount } from '../tensor/tensor.ts'

/** Strides count elements. */
export interface Strided {
  shape: number[]
  strides: number[]
}

/** A whole tensor as PyTorch saved it: a view, in logical order, of a storage of so many elements. */
export interface SavedView extends Strided {
  offset: number
  elements: number
}

/** What PyTorch says of a tensor. The rules are those of its c10/core/Contiguity.h and c10/core/MemoryFormat.h. */
export interface Verdicts {
  contiguous: boolean
  channelsLastContiguous: boolean
  stridesLikeChannelsLast: boolean
  nonOverlappingAndDense: boolean
}

export function verdictsOf(tensor: Strided): Verdicts {
  const order = channelsLastOrder(tensor.shape.length)
  return {
    contiguous: elementCount(tensor.shape) === 0 || isPacked(tensor, identity(tensor.shape.length)),
    channelsLastContiguous: order !== null && isPacked(tensor, order),
    stridesLikeChannelsLast: order !== null && hasStridesLike(tensor, order),
    nonOverlappingAndDense: asPermutation(tensor) !== null,
  }
}

/** NHWC or NDHWC as dimensions of NCHW or NCDHW. PyTorch has no channels-last format at any other rank. */
export function channelsLastOrder(rank: number): number[] | null {
  return rank === 4 || rank === 5 ? [0, ...identity(rank).slice(2), 1] : null
}

/** The physical shape and the permutation that describe the same memory, or null if only a copy can be stored. */
export function asPermutation(tensor: Strided): { shape: number[]; permutation: number[] | null } | null {
  const { shape, strides } = tensor
  if (elementCount(shape) === 0) return { shape, permutation: null }
  const stepped = identity(shape.length).filter((dim) => shape[dim] > 1)
  const slowestFirst = stepped.toSorted((a, b) => strides[b] - strides[a])
  // A size-1 dimension fits anywhere, so it stays where it is.
  const order = shape.map((size, dim) => (size === 1 ? dim : slowestFirst[stepped.indexOf(dim)]))
  if (!isPacked(tensor, order)) return null
  return { shape: permuted(shape, order), permutation: isIdentity(order) ? null : inverse(order) }
}

/** Whether the dimensions, slowest first, lie back to back. A size-1 dimension is never stepped along. */
function isPacked({ shape, strides }: Strided, order: number[]): boolean {
  let expected = 1
  for (const dim of order.toReversed()) {
    if (shape[dim] !== 1 && strides[dim] !== expected) return false
    expected *= shape[dim]
  }
  return true
}

/** Each dimension must step over all of the faster ones. Ambiguous cases count as channels-first. */
function hasStridesLike({ shape, strides }: Strided, order: number[]): boolean {
  if (strides[1] === 0 || shape.includes(0)) return false
  let span = 0
  for (const dim of order.toReversed()) {
    if (strides[dim] < span) return false
    // One element for each sample leaves nothing to tell the formats apart.
    if (dim === 0 && span === strides[1]) return false
    span = strides[dim] * shape[dim]
  }
  return true
}
