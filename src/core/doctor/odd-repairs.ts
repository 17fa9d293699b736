import type { Recipe } from '../recipe/recipe.ts'
import { channelDimOf, logicalLayout } from '../stats/tally.ts'
import { identity, movesDims, permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, sameItems } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { columnFindings } from './column-findings.ts'
import type { Geometry } from './picture.ts'
import type { Survey } from './survey.ts'

/** Makes a row that holds the `found` picture like the rest, once the column's own layout has been mended. */
export function unscrambling(survey: Survey, found: Geometry): Recipe | null {
  const { declared, picture, relation, element } = survey.reading
  if (!picture) return null
  // A rule leaves a flat row flat, so it must hold nothing but the picture.
  if (relation === 'flattened' && (element || !sameItems(declared.shape, [elementCount(picture.shape)]))) return null
  const { shape, dimNames, strides, offset } = found
  const sizes = picture.dimNames.map((name) => shape[dimNames.indexOf(name)])
  const isPacked = offset === 0 && sameItems(strides, rowMajorStrides(shape))
  if (!isPacked || !sameItems(dimNames.toSorted(), picture.dimNames.toSorted())) return null
  // With its sides swapped, a row would not fit in a column of one shape.
  if (survey.isUniform && !sameItems(sizes, picture.shape)) return null
  const permutation = (columnFindings(survey, false).at(0)?.fix ?? declared).permutation ?? null
  const to = permuted(picture.dimNames, permutation?.length === shape.length ? permutation : null)
  return { as: { names: dimNames, sizes: shape }, ...(!sameItems(to, dimNames) && { to }) }
}

/** The channels to take to make RGB of grey, and of RGBA. */
export function toColour(channels: number): number[] | undefined {
  return { 1: [0, 0, 0], 4: [0, 1, 2] }[channels]
}

/** Gives a row the channels of the rest, and puts them where the rest have them. */
export function refitting({ reading: { declared, picture, relation } }: Survey, row: Layout): Recipe | null {
  const usual = logicalLayout(declared)
  const { shape } = logicalLayout(row)
  const dim = channelDimOf(usual.shape, usual.dimNames)
  if (!picture || relation !== 'agrees' || dim === null) return null
  const channels = usual.shape[dim]
  if (shape.length === usual.shape.length - 1 && channels === 3 && !movesDims(row.permutation))
    return row.impliedNames && !row.dimNames
      ? { take: [{ dim: 'C', indices: toColour(1)! }] }
      : { as: { sizes: shape.toSpliced(dim, 0, 1) }, take: [{ dim, indices: toColour(1)! }] }
  if (shape.length !== usual.shape.length) return null
  const indices = channels === 3 && toColour(shape[dim])
  if (indices) return { take: [{ dim, indices }] }
  const own = shape.indexOf(channels)
  const isElsewhere = own >= 0 && own === shape.lastIndexOf(channels)
  return isElsewhere ? { to: identity(shape.length).toSpliced(own, 1).toSpliced(dim, 0, own) } : null
}
