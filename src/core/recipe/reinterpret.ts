import { indexOfName, indexOfSpelling, shortLabel } from '../tensor/dim-names.ts'
import { itemSize } from '../tensor/dtype.ts'
import { advice, UserError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { identity, isPermutation, permuted } from '../tensor/permutation.ts'
import { byteLengthOf, elementCount, type Layout } from '../tensor/tensor.ts'
import { formatCount, formatShape, plural } from '../text/format.ts'
import { checkBounds, extent, makeView, type View } from '../tensor/view.ts'
import type { DimRef, Recipe } from './recipe.ts'

/** A row after the recipe's first half: the same bytes with a new meaning, still in physical order. */
export interface Reinterpreted {
  view: View
  dimNames: string[] | null
  permutation: number[] | null
  /** How many elements of the view's dtype the row holds. */
  elements: number
  /** For each dimension, those of the file that decide its size. */
  sizedBy: number[][]
}

type Dims = Pick<Reinterpreted, 'dimNames' | 'sizedBy'> & { shape: number[] }

/** Once bytes are skipped, the rest is read afresh, by default as the row's own dtype. */
export function withReadDtype({ dtype }: Pick<Layout, 'dtype'>, recipe: Recipe): Recipe {
  return recipe.skipBytes && !recipe.asDtype ? { ...recipe, asDtype: { dtype } } : recipe
}

export function reinterpret(layout: Layout, recipe: Recipe): Reinterpreted {
  const { skipBytes = 0, asDtype, as, strides, offset } = withReadDtype(layout, recipe)
  const strided = strides !== undefined || offset !== undefined
  if (strided && !as)
    throw new UserError(
      `${advice('--strides and --offset need --as', 'Strides and an offset need sizes')}, to say what shape they step through`,
    )

  const dtype = asDtype?.dtype ?? layout.dtype
  const bytes = byteLengthOf(layout) - skipBytes
  const every = identity(layout.shape.length)
  if (skipBytes < 0) throw new UserError('The number of bytes to skip cannot be negative')
  if (bytes < 0)
    throw new UserError(
      `The row has ${plural(byteLengthOf(layout), 'byte')}, so ${formatCount(skipBytes)} cannot be skipped`,
    )
  if (bytes % itemSize(dtype) !== 0 && !strided) {
    throw new UserError(
      `The row's ${plural(bytes, 'byte')}${skipBytes ? ' after those skipped' : ''} are not a whole number of ${itemSize(dtype)}-byte ${dtype} values`,
    )
  }
  const elements = Math.floor(bytes / itemSize(dtype))

  let dims: Dims = asDtype
    ? { shape: [elements], dimNames: null, sizedBy: [every] }
    : { shape: layout.shape, dimNames: layout.dimNames, sizedBy: every.map((dim) => [dim]) }
  if (as?.sizes) {
    dims = { shape: as.sizes, dimNames: as.names ?? null, sizedBy: as.sizes.map((size) => (size === -1 ? every : [])) }
  } else if (as?.from) dims = resized(dims, as.names!, as.from)
  else if (as?.names) dims = renamed(dims, as.names)
  if (as) checkDims(dims, strides)

  const shape = dims.shape.includes(-1) ? withInferredSize(dims.shape, elements, recipe) : dims.shape
  if (!strided && elementCount(shape) !== elements) {
    const needs = plural(elementCount(shape), 'element')
    throw new UserError(`The shape ${formatShape(shape)} needs ${needs}, but the row has ${formatCount(elements)}`)
  }
  const view = makeView(dtype, shape, strides, offset)
  checkBounds(view, elements)

  const permutation = recipe.permutation ?? (as || asDtype ? null : layout.permutation)
  if (permutation && !isPermutation(permutation, shape.length)) {
    throw new UserError(
      `The permutation [${permutation.join(', ')}] must hold each of ${identity(shape.length).join(', ') || 'no indices'} once, since the shape has ${plural(shape.length, 'dimension')}`,
    )
  }
  return { view, dimNames: dims.dimNames, permutation, elements, sizedBy: dims.sizedBy }
}

/** In NCHW and BHWC the first letter is the rows, unless a row has such a dimension of its own. */
export function withoutRowAxis<T extends DimRef>(order: T[], rank: number, names: string[] | null): T[] {
  const first = String(order[0])
  const namesRows = order.length === rank + 1 && /^[nb]$/i.test(first) && indexOfName(names ?? [], first) < 0
  return namesRows ? order.slice(1) : order
}

function renamed(dims: Dims, typedNames: string[]): Dims {
  const rank = dims.shape.length
  const names = withoutRowAxis(typedNames, rank, dims.dimNames)
  if (names.length !== rank) {
    throw new UserError(
      `${names.join(', ')} names ${plural(names.length, 'dimension')}, but the row has ${rank} (${formatShape(dims.shape, dims.dimNames)}); give the sizes too${advice(', as in --as H=224,W=224,C=3', '')}`,
    )
  }
  const order = names.map((name) => indexOfSpelling(dims.dimNames ?? [], name))
  if (!dims.dimNames || !isPermutation(order, rank)) return { ...dims, dimNames: names }
  return {
    shape: permuted(dims.shape, order),
    dimNames: permuted(dims.dimNames, order),
    sizedBy: permuted(dims.sizedBy, order),
  }
}

/** Each of `names` takes the size of another dimension, so that one recipe fits rows of any size. */
function resized({ shape, dimNames, sizedBy }: Dims, names: string[], from: string[]): Dims {
  const own = shape.map((_, dim) => shortLabel(dimNames, dim))
  const order = from.map((name) => indexOfSpelling(own, name))
  if (!isPermutation(order, shape.length))
    throw new UserError(`The sizes ${from.join(', ')} must be whole numbers, or name each of ${own.join(', ')} once`)
  return { shape: permuted(shape, order), dimNames: names, sizedBy: permuted(sizedBy, order) }
}

function checkDims({ shape, dimNames }: Dims, strides: number[] | undefined): void {
  if (shape.length > LIMITS.rank) throw new UserError(`A shape has at most ${LIMITS.rank} dimensions`)
  if (shape.some((size) => size < -1)) throw new UserError('A size cannot be negative, other than -1 for "the rest"')
  if (shape.indexOf(-1) !== shape.lastIndexOf(-1)) throw new UserError('Only one size can be -1')
  const twice = dimNames?.find((name, dim) => dimNames.indexOf(name) !== dim)
  if (twice !== undefined) throw new UserError(`Two dimensions are named "${twice}"`)
  if (strides && strides.length !== shape.length) {
    throw new UserError(
      `The shape has ${plural(shape.length, 'dimension')}, but there are ${plural(strides.length, 'stride')}`,
    )
  }
}

/** Without strides or an offset -1 must use up the row exactly; with them it takes as much as fits. */
function withInferredSize(sizes: number[], elements: number, { strides, offset }: Recipe): number[] {
  const dim = sizes.indexOf(-1)
  const one = sizes.with(dim, 1)
  const rest = elementCount(one)
  if (rest === 0 || strides?.[dim] === 0) throw new UserError('Any size would fit in place of -1; give the size itself')
  if (!strides) {
    if (offset === undefined && elements % rest !== 0) {
      throw new UserError(
        `The row's ${plural(elements, 'element')} do not divide by ${formatCount(rest)}, so no size fits in place of -1`,
      )
    }
    if (elements === 0) return sizes.with(dim, 0)
    return sizes.with(dim, Math.max(1, Math.floor((elements - (offset ?? 0)) / rest)))
  }
  const { first, last } = extent(makeView('uint8', one, strides, offset))!
  const room = strides[dim] > 0 ? elements - 1 - last : first
  // At least 1, so that a view with no room fails the bounds check and is not silently empty.
  return sizes.with(dim, Math.max(1, 1 + Math.floor(room / Math.abs(strides[dim]))))
}
