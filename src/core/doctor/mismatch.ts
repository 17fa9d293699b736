import { movesDims, permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, sameItems } from '../tensor/tensor.ts'
import { formatCount, formatShape, plural } from '../text/format.ts'
import { hasSameSizes } from './declared.ts'
import type { Finding } from './finding.ts'
import { COLOUR_CHANNELS, type SeenPicture, sizeOf, withChannelsMoved, withSidesSwapped } from './picture.ts'
import type { Survey } from './survey.ts'

/** The file's permutation, where it turns the true shape into the declared one: the logical shape was stored. */
export function intendedPermutation({ shape, permutation }: Layout, picture: SeenPicture): number[] | null {
  if (!movesDims(permutation) || permutation.length !== picture.shape.length) return null
  return sameItems(permuted(picture.shape, permutation), shape) ? permutation : null
}

/** Names the mistake that would declare this picture with this shape, and what it looks like. */
export function describeMismatch(declared: Layout, picture: SeenPicture): Pick<Finding, 'title' | 'message'> {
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
  const hasSide = (side: string): boolean => declared.shape[dimNames.indexOf(side)] === sizeOf(picture, side)
  if (shape.length > 3 && hasSameSizes(shape, declared.shape) && hasSide('H') && hasSide('W')) {
    const message = `${but}: one axis was split in the wrong order. Each plane looks right, but as declared a frame takes its channels from the wrong planes.`
    return { title: 'Time and channel swapped', message }
  }
  const isInterleaved = dimNames.at(-1) === 'C'
  if (dimNames.includes('C') && isDeclaredAs(withChannelsMoved(dimNames))) {
    const channels = sizeOf(picture, 'C')
    const look = isInterleaved
      ? 'the picture is stretched, finely striped and in false colours'
      : `the picture repeats in a ${channels} × ${channels} ${channels === 3 ? 'grey ' : ''}grid`
    return {
      title: 'Reshaped, not transposed',
      message: `${but}: this was reshaped, not transposed. As declared, ${look}.`,
    }
  }
  const sheared = 'As declared, lines break in the wrong place, which shears the picture into stripes.'
  if (isDeclaredAs(withSidesSwapped(dimNames))) {
    return { title: 'Height and width swapped', message: `${but}: the height and width are swapped. ${sheared}` }
  }
  return { title: 'Wrong shape', message: `${but}. ${sheared}` }
}

/** How a shape other than the commonest sets a row apart from the rest, if it does. Goes on from "Row 7". */
export function describeMisfit(survey: Survey, shape: number[]): string | null {
  const { declared, picture, relation } = survey.reading
  const is = `is ${formatShape(shape)} where the rest are like ${formatShape(declared.shape)}`
  const channelDim = picture ? (survey.order?.[picture.dimNames.indexOf('C')] ?? -1) : -1
  const channels = declared.shape[channelDim]
  const grey = `${is}: a grey picture among colour ones`
  if (shape.length !== declared.shape.length) {
    return channels === 3 && shape.length === declared.shape.length - 1 ? grey : `${is}: it has another rank`
  }
  if (survey.hasOneLength) {
    const isGrey = picture && sizeOf(picture, 'C') === 3 && 3 * shape[0] === declared.shape[0]
    const has = `has ${plural(shape[0], 'value')} where the rest have ${formatCount(declared.shape[0])}`
    return isGrey ? `${has}: a grey picture among colour ones` : has
  }
  if (shape.includes(0)) return null
  if (survey.hasUsualChannels && channels <= COLOUR_CHANNELS && shape[channelDim] !== channels) {
    return channels === 3 && shape[channelDim] === 1 ? grey : `${is}: its channels differ`
  }
  const isFlatColour = picture && relation === 'flattened' && survey.isUniform && sizeOf(picture, 'C') === 3
  return isFlatColour && 3 * elementCount(shape) === elementCount(declared.shape) ? grey : null
}
