import { sameItems } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { borderAt, fitLines, isEvident, isPictureSized, isPossible, type LineFit } from './lines.ts'
import { COLOUR_CHANNELS, nameDimensions, type SeenPicture } from './picture.ts'
import type { Probe } from './probe.ts'

/**
 * How a declared shape stands to the picture in the values. A `flattened` shape is true as far as it goes, but has the
 * height and width in one dimension.
 */
export type Relation = 'agrees' | 'flattened' | 'differs'

export type Lines = Pick<LineFit, 'step' | 'line'>

/** The strides above 1 that something steps by. They say all that a row-major shape does. */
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
  if (!isPossible(fit) || fit.match < 0.5 * found.match) return false
  if (probe.gap(rival.line) <= probe.gap(found.line)) return true
  // Where one line is a multiple of the other, only the borders that they do not share tell them apart.
  if (rival.line % found.line === 0) return borderAt(probe, found.step, found.line, found.line, rival.line) < 0.25
  const period = found.line % rival.line === 0 ? found.line : rival.line
  return borderAt(probe, found.step, rival.line, rival.line, period) > 0.6 * Math.min(found.border, 1.5)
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
  const [declared, seen, { step, line }] = [boundaries(shape), boundaries(found.shape), found.fit]
  if (seen.every((stride) => declared.includes(stride))) return 'agrees'
  if (declared.includes(line)) {
    // Planes and channels are less sure than lines: mosaics, dithering and wide pixels all resemble them.
    const hidesColours = step === 3 && !declared.includes(step)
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
  const isSmooth = probe.gap(1) < 0.7 * probe.gap(Math.floor(shape[2] / 3))
  return shape[1] <= COLOUR_CHANNELS && isSmooth && fit.match > 0.3 && fit.drift > 0.1 ? fit : undefined
}

/** The declared shape as a picture, if the values bear it out. They need only weakly: it was not picked from many. */
export function declaredPicture(probe: Probe, shape: number[], found: SeenPicture | undefined): SeenPicture | null {
  const strides = rowMajorStrides(shape)
  const fits = declaredLines(shape, probe.length).map(({ step, line }) => fitLines(probe, step, line))
  const isFound = ({ line }: Lines): boolean => line === found?.fit.line
  const fit =
    fits.find(isFound) ??
    fits
      .filter(isPossible)
      .sort((a, b) => b.score - a.score)
      .at(0) ??
    lineByLineFit(probe, shape)
  // A tone cut at its period is a picture in all but its borders.
  const isShown = fit && (fit.border > 0.15 || (isFound(fit) && (found?.evident || shape.length > 2)))
  return isShown
    ? { shape, dimNames: nameDimensions(shape, strides, fit), strides, offset: 0, fit, evident: true }
    : null
}
