import type { Recipe } from '../recipe/recipe.ts'
import { dimKind, shortLabel } from '../tensor/dim-names.ts'
import { itemSize } from '../tensor/dtype.ts'
import { byteLengthOf, elementCount, type Layout, sameItems } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import type { ElementType } from './bytes.ts'
import type { Geometry } from './picture.ts'

/** The picture's dimension `i` has the size of declared dimension `order[i]`; null if the sizes are other ones. */
export function orderOf(declared: Layout, picture: Geometry): number[] | null {
  if (picture.shape.length !== declared.shape.length) return null
  const order: number[] = []
  for (const [dim, size] of picture.shape.entries()) {
    const free = declared.shape
      .map((_, own) => own)
      .filter((own) => declared.shape[own] === size && !order.includes(own))
    if (free.length === 0) return null
    // Between equal sizes the names decide, so that the order also holds for pictures that are not square.
    order.push(free.find((own) => dimKind(declared.dimNames?.[own] ?? '') === picture.dimNames[dim]) ?? free[0])
  }
  return order
}

/** Says only which of a row's declared sizes goes where, and so holds for rows and files of any size. */
export function sizesByName({ dimNames }: Layout, picture: Geometry, order: number[] | null): Recipe | null {
  if (!order || (dimNames && new Set(dimNames).size < dimNames.length)) return null
  const from = order.map((dim) => shortLabel(dimNames, dim))
  const staysTrue = (name: string, dim: number): boolean =>
    [null, picture.dimNames[dim]].includes(dimKind(name)) || !/[HWC]/.test(dimKind(name)! + picture.dimNames[dim])
  const keepsNames = dimNames?.every(Boolean) && from.every(staysTrue)
  return { as: keepsNames ? { names: from } : { names: picture.dimNames, from } }
}

/** The bytes of a row that come before the picture. */
export function headerBytes(declared: Layout, element: ElementType | null, { offset }: Geometry): number {
  return (element?.skipBytes ?? 0) + offset * itemSize((element ?? declared).dtype)
}

/** The recipe that reads a row as this picture: by names where they are enough, else by sizes. */
export function fixFor(declared: Layout, element: ElementType | null, picture: Geometry): Recipe {
  const { shape, dimNames, strides } = picture
  const byName = element ? null : sizesByName(declared, picture, orderOf(declared, picture))
  if (byName) return byName

  const size = itemSize((element ?? declared).dtype)
  const header = headerBytes(declared, element, picture)
  const skipBytes = header % size === 0 ? 0 : header
  const offset = (header - skipBytes) / size
  const isWhole = skipBytes + elementCount(shape) * size === byteLengthOf(declared)
  const isPacked = sameItems(strides, rowMajorStrides(shape))
  return {
    ...(skipBytes > 0 && { skipBytes }),
    ...(element && { asDtype: { dtype: element.dtype, ...(element.bigEndian && { bigEndian: true }) } }),
    as: { names: dimNames, sizes: shape },
    ...(!isPacked && { strides }),
    // An offset, even of 0, lets a view leave a trailer unused.
    ...(!isWhole && (isPacked || offset > 0) && { offset }),
  }
}
