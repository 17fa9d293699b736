import { isIdentity, permuted } from '../permutation.ts'
import { type Layout, sameItems } from '../tensor.ts'
import { formatShape } from '../text.ts'
import type { Finding } from './finding.ts'
import { type Picture, sizeOf } from './picture.ts'

/** The file's permutation, where it turns the true shape into the declared one: the logical shape was stored. */
export function intendedPermutation({ shape, permutation }: Layout, picture: Picture): number[] | null {
  if (!permutation || isIdentity(permutation) || permutation.length !== picture.shape.length) return null
  return sameItems(permuted(picture.shape, permutation), shape) ? permutation : null
}

/** Names the mistake that would declare this picture with this shape, and what it looks like. */
export function describeMismatch(declared: Layout, picture: Picture): Pick<Finding, 'title' | 'message'> {
  const { shape, dimNames } = picture
  const isDeclaredAs = (names: string[]): boolean =>
    sameItems(
      declared.shape,
      names.map((name) => sizeOf(picture, name)),
    )
  const but = `Declared ${formatShape(declared.shape, declared.dimNames)}, but the values are ${formatShape(shape, dimNames)}`

  if (intendedPermutation(declared, picture)) {
    const message = `${but}: the shape after the permutation was written where the stored shape belongs, so the picture is scrambled.`
    return { title: 'Logical shape stored as physical', message }
  }
  const others = dimNames.filter((name) => name !== 'C')
  const isInterleaved = dimNames.at(-1) === 'C'
  const moved = isInterleaved ? others.toSpliced(-2, 0, 'C') : [...others, 'C']
  if (dimNames.includes('C') && isDeclaredAs(moved)) {
    const channels = sizeOf(picture, 'C')
    const look = isInterleaved
      ? 'each channel is a band of the picture, stretched and finely striped'
      : `the picture repeats in a ${channels} × ${channels} ${channels === 3 ? 'grey ' : ''}grid`
    return {
      title: 'Reshaped, not transposed',
      message: `${but}: this was reshaped, not transposed. As declared, ${look}.`,
    }
  }
  const sheared = 'As declared, lines break in the wrong place, which shears the picture into stripes.'
  if (isDeclaredAs(dimNames.map((name) => (name === 'H' ? 'W' : name === 'W' ? 'H' : name)))) {
    return { title: 'Height and width swapped', message: `${but}: the height and width are swapped. ${sheared}` }
  }
  return { title: 'Wrong shape', message: `${but}. ${sheared}` }
}
