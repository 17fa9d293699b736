import { dimKind } from '../tensor/dim-names.ts'
import { type Layout, sameItems } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import {
  borderAt,
  exceeds,
  fitLines,
  isEvident,
  isPictureSized,
  isPossible,
  type LineFit,
  MOST_OBLONG,
  rivalsBorder,
} from './lines.ts'
import { COLOUR_CHANNELS, nameDimensions, type SeenPicture, sizeOf } from './picture.ts'
import type { Probe } from './probe.ts'

/** A declared shape stands if its lines match at least this share as well as those found. */
const RIVAL_MATCH = 0.5
/** Enough of a border to bear out a declared shape, and enough to cut a declared line into shorter ones. */
const FAINT_BORDER = 0.15
const INNER_BORDER = 0.25
/** For channels between the sides: the fit, and the gap between neighbours as a share of that a third of a line apart. */
const LINE_BY_LINE = { match: 0.3, drift: 0.1 }
const SMOOTH_SHARE = 0.7

/**
 * How a declared shape stands to the picture in the values. A `flattened` shape is true as far as it goes, but has the
 * height and width in one dimension.
 */
export type Relation = 'agrees' | 'flattened' | 'differs'

export type Lines = Pick<LineFit, 'step' | 'line'>

/** The strides of a row-major shape, less 1 and those of dimensions of size 1. Equal lists mean equal layouts. */
function boundaries(shape: readonly number[]): number[] {
  return rowMajorStrides(shape).filter((stride, dim) => stride > 1 && shape[dim] > 1)
}

export function hasSameSizes(a: readonly number[], b: readonly number[]): boolean {
  const sorted = (shape: readonly number[]): number[] => shape.filter((size) => size > 1).sort((x, y) => x - y)
  return sameItems(sorted(a), sorted(b))
}

/** Whether other lines than those found explain the values about as well. */
export function holdsItsOwn(probe: Probe, rival: Lines, found: LineFit): boolean {
  const fit = fitLines(probe, rival.step, rival.line)
  if (!isPossible(fit) || fit.match < RIVAL_MATCH * found.match) return false
  if (probe.gap(rival.line) <= probe.gap(found.line)) return true
  // Where one line is a multiple of the other, only the borders that they do not share tell them apart.
  if (rival.line % found.line === 0)
    return borderAt(probe, found.step, found.line, found.line, rival.line) < INNER_BORDER
  const period = found.line % rival.line === 0 ? found.line : rival.line
  return rivalsBorder(borderAt(probe, found.step, rival.line, rival.line, period), found)
}

/** Each way in which two neighbouring dimensions of a shape could be a picture's height and width. */
function declaredLines(shape: readonly number[], length: number): Lines[] {
  const strides = [...boundaries(shape), 1]
  return strides
    .slice(1)
    .map((step, index) => ({ step, line: strides[index] }))
    .filter(({ step, line }) => isPictureSized(length, step, line))
}

export function relate(probe: Probe, shape: readonly number[], found: SeenPicture): Relation {
  const declared = boundaries(shape)
  const seen = boundaries(found.shape)
  const { step, line } = found.fit
  if (seen.every((stride) => declared.includes(stride))) return 'agrees'
  if (declared.includes(line)) {
    // Planes and channels are less sure than lines: mosaics, dithering and wide pixels all resemble them.
    // Stacked frames or views, such as 84 × 84 × 9, hold their colours within the declared channels.
    const hidesColours = step === 3 && !declared.some((stride) => stride < line && stride % step === 0)
    return hidesColours || hasSameSizes(shape, found.shape) ? 'differs' : 'agrees'
  }
  // A stack may be cut into groups of whole planes, as a row of planar patches is.
  const cutsStack = (stride: number): boolean => seen[0] > line && stride % seen[0] === 0
  if (declared.every((stride) => seen.includes(stride) || cutsStack(stride))) return 'flattened'
  const rivals = declaredLines(shape, probe.length).filter((rival) => !seen.includes(rival.line))
  // A pattern such as a chessboard falls into tiles, and those are not a better reading of it.
  const isTiled = (rival: Lines): boolean =>
    found.shape.length > shape.length + 1 && isEvident(fitLines(probe, rival.step, rival.line))
  return rivals.some((rival) => holdsItsOwn(probe, rival, found.fit) || isTiled(rival)) ? 'agrees' : 'differs'
}

/** Channels between the sides, as in H, C, W. A "line" then holds several copies, which no search would offer. */
function lineByLineFit(probe: Probe, shape: number[]): LineFit | undefined {
  if (shape.length !== 3 || !isPictureSized(probe.length / shape[1], 1, shape[2])) return undefined
  const fit = fitLines(probe, 1, shape[1] * shape[2])
  const isSmooth = probe.gap(1) < SMOOTH_SHARE * probe.gap(Math.floor(shape[2] / 3))
  return shape[1] <= COLOUR_CHANNELS && isSmooth && exceeds(fit, LINE_BY_LINE) ? fit : undefined
}

/** The declared shape as a picture, if the values bear it out. Weak evidence will do, as it was not picked from many. */
export function declaredPicture(
  probe: Probe,
  { shape, dimNames }: Layout,
  found: SeenPicture | undefined,
): SeenPicture | null {
  const strides = rowMajorStrides(shape)
  const fits = declaredLines(shape, probe.length).map(({ step, line }) => fitLines(probe, step, line))
  const isFound = ({ line }: Lines): boolean => line === found?.fit.line
  // A stack of like planes can be read as a picture along any two dimensions, so the file's names choose.
  const strideOf = (side: string): number => strides[dimNames?.map(dimKind).findIndex((kind) => kind === side) ?? -1]
  const isNamed = (own: LineFit): boolean => own.line === strideOf('H') && own.step === strideOf('W') && isEvident(own)
  const fit =
    (shape.length > 3 ? fits.find(isNamed) : undefined) ??
    fits.find(isFound) ??
    fits
      .filter(isPossible)
      .sort((a, b) => b.score - a.score)
      .at(0) ??
    lineByLineFit(probe, shape)
  if (!fit) return null
  // A tone cut at its period is a picture in all but its borders.
  const needsNoBorder = isFound(fit) && (found?.evident || (shape.length > 2 && isPossible(fit)))
  if (!(fit.border > FAINT_BORDER || needsNoBorder)) return null
  const picture = { shape, dimNames: nameDimensions(shape, strides, fit), strides, offset: 0, fit, evident: true }
  // A long series from a few sensors is not a tall picture.
  return sizeOf(picture, 'H') > MOST_OBLONG * sizeOf(picture, 'W') && !isEvident(fit) ? null : picture
}
