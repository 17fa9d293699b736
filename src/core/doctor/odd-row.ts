import { divisorsOf } from '../tensor/divisors.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { holdsItsOwn, type Lines } from './declared.ts'
import {
  EVIDENT,
  exceeds,
  fitLines,
  isEvident,
  isPictureSized,
  isPossible,
  type LineFit,
  SMALLEST_SIDE,
} from './lines.ts'
import {
  findPictures,
  type Geometry,
  type SeenPicture,
  sizeOf,
  withChannelsMoved,
  withSidesSwapped,
} from './picture.ts'
import { recurrence } from './planes.ts'
import { Probe, scatter, type Signal } from './probe.ts'
import { SEARCH_SAMPLES } from './reading.ts'

const GLANCE_SAMPLES = { least: 64, most: 512 }
/** A glance takes in about this share of a row. */
const GLANCE_SHARE = 1 / 128
/** A row passes a glance if every other line length has this many times the gap of the expected one. */
const GLANCE_MARGIN = 1.2
/** A second look takes this many times the samples of a glance. */
const LOOK_FACTOR = 6
/** Smoothness or drift below this: near pixels differ more than far ones, as in no picture. */
const BROKEN = -0.15
/** Other lines are far better if their gap is under this share of the expected ones', or their quality leads by this. */
const FAR_SMALLER_GAP = 0.7
const CLEAR_LEAD = 0.6
/** What a layout that is no usual mistake must show. */
const PLAIN_PICTURE = { border: 1, match: 0.7 }
const MOST_OBLONG_PLAIN = 3
const PLANAR_RECURRENCE = 0.3
/** The `colourRatio` of interleaved photos stays under 0.3, and that of planar ones over 0.6. Noise has 1 either way. */
const COLOUR_RATIO = { interleaved: 0.35, planar: 0.6 }

/** Gives the picture that a row shows instead of the expected one, if it does. */
export type OddRowTest = (row: Signal) => Geometry | null

export function packed(shape: number[], dimNames: string[]): Geometry {
  return { shape, dimNames, strides: rowMajorStrides(shape), offset: 0 }
}

function linesOf({ strides, dimNames }: Geometry): Lines {
  return { step: strides[dimNames.indexOf('W')], line: strides[dimNames.indexOf('H')] }
}

/** What the usual mistakes would leave: the channels on the other side, or the height and width swapped. */
function mistakesOf(expected: Geometry): Geometry[] {
  const { dimNames } = expected
  const moved = withChannelsMoved(dimNames)
  const swapped = withSidesSwapped(dimNames)
  const sizes = (names: string[]): number[] => names.map((name) => sizeOf(expected, name))
  return [packed(sizes(moved), moved), packed(sizes(swapped), dimNames)]
}

const quality = ({ match, drift, smooth }: LineFit): number => match + drift + smooth

/** Whether a usual mistake explains a row far better than the expected lines, which fit as `own`. */
function isMistaken(probe: Probe, own: LineFit, { step, line }: Lines): boolean {
  if (isEvident(own) && probe.gap(own.line) < probe.gap(line)) return false
  const fit = fitLines(probe, step, line)
  const isBroken = own.smooth < BROKEN || own.drift < BROKEN
  if (isBroken && isPossible(fit) && probe.gap(line) < FAR_SMALLER_GAP * probe.gap(own.line)) return true
  const lead = quality(fit) - quality(own)
  return isEvident(fit) && lead > 0 && (lead > CLEAR_LEAD || !holdsItsOwn(probe, own, fit))
}

/** How much rougher the colours are when a row is read as interleaved than as planar; NaN unless it is one RGB picture. */
function colourRatio(probe: Probe, picture: Geometry): number {
  if (picture.shape.length !== 3 || sizeOf(picture, 'C') !== 3) return NaN
  const width = sizeOf(picture, 'W')
  const plane = width * sizeOf(picture, 'H')
  if (probe.length !== 3 * plane) return NaN
  const interleaved = probe.slopeGap(1, 3, 2, 3) + probe.slopeGap(1, 3 * width, 2, 3)
  return interleaved / (probe.slopeGap(plane, 1) + probe.slopeGap(plane, width))
}

/** Any other layout at all. One picture's stripes can pass for lines, so it must be plain beyond doubt. */
function otherPicture(probe: Probe, expected: Geometry): SeenPicture | null {
  const own = linesOf(expected)
  const isFarNearer = (line: number): boolean =>
    !expected.strides.includes(line) && probe.gap(line) < FAR_SMALLER_GAP * probe.gap(own.line)
  // Rows of noise all come this far, and the search is dear.
  const lines = divisorsOf(probe.length).filter((line) => Math.min(line, probe.length / line) >= SMALLEST_SIDE)
  const found = lines.some(isFarNearer) ? findPictures(probe).at(0) : undefined
  if (!found?.evident || !isFarNearer(found.fit.line)) return null
  const aspect = sizeOf(found, 'W') / sizeOf(found, 'H')
  const isPlain = Math.max(aspect, 1 / aspect) < MOST_OBLONG_PLAIN && exceeds(found.fit, PLAIN_PICTURE)
  return isPlain && !holdsItsOwn(probe, own, found.fit) ? found : null
}

/**
 * Tests rows of `length` elements in three stages, each far dearer and far rarer than the last, so that a sound row
 * costs a few thousand reads at most, whatever its size.
 */
export function oddRowTest(expected: Geometry, length: number): OddRowTest | null {
  const { step, line } = linesOf(expected)
  if (!isPictureSized(length, step, line) || !expected.dimNames.join('').includes('HW')) return null
  const mistakes = mistakesOf(expected).filter((mistake) => {
    const lines = linesOf(mistake)
    return lines.line !== line && isPictureSized(length, lines.step, lines.line)
  })
  const aside = { step, line: Math.floor(line / step / 2) * step }
  const rivals = [...mistakes.map(linesOf), aside]
  const reach = Math.max(line, ...rivals.map((rival) => rival.line))
  const samples = Math.min(Math.max(Math.ceil(length * GLANCE_SHARE), GLANCE_SAMPLES.least), GLANCE_SAMPLES.most)
  const places = Int32Array.from({ length: samples }, (_, sample) => scatter(sample, length - reach))

  const glance = ({ read, start }: Signal, lag: number): number => {
    let sum = 0
    for (const place of places) sum += Math.abs(read(start + place + lag) - read(start + place)) || 0
    return sum
  }
  const passesAGlance = (row: Signal): boolean => {
    const down = glance(row, line)
    const isWorse = (rival: Lines): boolean =>
      glance(row, rival.line) > GLANCE_MARGIN * down &&
      (rival.step <= step || glance(row, rival.step) > glance(row, step))
    return rivals.every(isWorse)
  }
  const mistakeIn = (probe: Probe): Geometry | undefined => {
    const own = fitLines(probe, step, line)
    // Stripes can imitate interleaved channels, but a row whose planes share their detail is planar.
    const isPlanar = (): boolean => step === 1 && recurrence(probe, own, sizeOf(expected, 'H')) > PLANAR_RECURRENCE
    return mistakes.find((mistake) => {
      const lines = linesOf(mistake)
      const colours = lines.step === step ? NaN : colourRatio(probe, expected)
      if (lines.step > 1) return !(colours > COLOUR_RATIO.planar) && isMistaken(probe, own, lines) && !isPlanar()
      if (colours < COLOUR_RATIO.interleaved) return false
      // Fine texture has no evident lines, but its colours still tell.
      const isNearer = colours > COLOUR_RATIO.planar && probe.gap(lines.line) < probe.gap(line)
      return (isNearer && isPossible(fitLines(probe, lines.step, lines.line))) || isMistaken(probe, own, lines)
    })
  }
  const passesALook = (probe: Probe): boolean => {
    const own = fitLines(probe, step, line)
    return !probe.varies || ((isPossible(own) || own.border > EVIDENT.border) && !mistakeIn(probe))
  }

  return (row) => {
    if (passesAGlance(row) || passesALook(new Probe([row], length, LOOK_FACTOR * samples))) return null
    const probe = new Probe([row], length, SEARCH_SAMPLES)
    return mistakeIn(probe) ?? otherPicture(probe, expected)
  }
}
