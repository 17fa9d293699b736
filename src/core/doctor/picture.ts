import { divisorsOf } from '../tensor/divisors.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { alikeChannels, repeatingSteps } from './channels.ts'
import { type Framed, looseLines, skipHeader, unpaddedWidth } from './framing.ts'
import { exceeds, excess, isEvident, type LineFit, rankLines, SMALLEST_SIDE } from './lines.ts'
import { findHeight, groupPlanes } from './planes.ts'
import type { Probe } from './probe.ts'
import { isWave } from './waves.ts'

/** One way to read a row as a picture, or as a stack of them. */
export interface SeenPicture {
  shape: number[]
  dimNames: string[]
  strides: number[]
  offset: number
  fit: LineFit
  /** Whether the values leave little doubt. */
  evident: boolean
}

const CANDIDATES = 3
export const COLOUR_CHANNELS = 4
/** A smaller or more oblong find is too easily made by chance, and is only ever a candidate. */
const SMALLEST_EVIDENT_SIDE = 14
const MOST_OBLONG_EVIDENT = 12
/** What a square picture needs in place of a border, and what a picture of many bands needs besides one. */
const BORDERLESS = { match: 0.4, drift: 0.15, smooth: 0.4 }
const MANY_BANDS = { match: 0.4, drift: 0.1, smooth: 0.25 }
/** Among thousands of line lengths one may fit by chance, so lines that leave elements over must fit better. */
const LOOSE = { border: 0.8, match: 0.3 }
/** Lines that use every element and fit this well end the search. Weaker ones lose to a lead of `LOOSE_LEAD`. */
const BEYOND_DOUBT = { border: 0.8, match: 1.2 }
const LOOSE_LEAD = 0.3
/** Lines this many times as long as those found are more likely several of them. */
const SEVERAL_LINES = 1.5
/** Fits with this share of the best one's score are kept as candidates. */
const CLOSE_SCORE = 0.7
/** The tallest picture, for its width, that grouping equal values into channels may leave; three times that for RGB. */
const TALLEST_GROUPED = 2.5
/** Between equal readings of a stack, more interleaved channels than colours have count this much against one. */
const BANDS_HANDICAP = 0.2
const OTHER_NAMES = ['T', 'N', 'D']

/** Names the dimensions that step by a line and by a pixel H and W, the likeliest other one C, and the rest T, N… */
export function nameDimensions(shape: number[], strides: number[], { step, line }: LineFit): string[] {
  const [h, w] = [line, step].map((stride) => strides.findIndex((own, dim) => own === stride && shape[dim] > 1))
  const others = shape.map((_, dim) => dim).filter((dim) => dim !== h && dim !== w)
  const c =
    others.find((dim) => dim > w) ??
    others.findLast((dim) => shape[dim] === 3) ??
    others.findLast((dim) => shape[dim] <= COLOUR_CHANNELS) ??
    others.at(-1)
  const rest = others.filter((dim) => dim !== c).reverse()
  return shape.map((_, dim) => {
    if (dim === h || dim === w) return dim === h ? 'H' : 'W'
    return dim === c ? 'C' : (OTHER_NAMES[rest.indexOf(dim)] ?? `D${dim}`)
  })
}

/** The names with the channels on the other side of the height and width. */
export function withChannelsMoved(dimNames: string[]): string[] {
  const others = dimNames.filter((name) => name !== 'C')
  return dimNames.at(-1) === 'C' ? others.toSpliced(-2, 0, 'C') : [...others, 'C']
}

export function withSidesSwapped(dimNames: string[]): string[] {
  return dimNames.map((name) => (name === 'H' ? 'W' : name === 'W' ? 'H' : name))
}

function toPicture({ probe, offset, fit }: Framed, padded: boolean): SeenPicture {
  const { step, line } = fit
  const height = findHeight(probe, fit)
  const width = padded ? unpaddedWidth(probe, fit) : line / step
  const planes = groupPlanes(probe, height * line, probe.length / line / height)
  const channels = step > 1 ? [step] : []
  const shape = [...planes, height, width, ...channels]
  const strides = [...rowMajorStrides([...planes, height, line]).slice(0, -1), step, ...channels.map(() => 1)]
  const short = Math.min(height, width)
  const long = Math.max(height, width)
  // Pictures that fade out or wrap round show no border; being square as well is no accident.
  const isSquare = height === width && offset === 0 && exceeds(fit, BORDERLESS)
  const isPlain = step < SMALLEST_SIDE || exceeds(fit, MANY_BANDS)
  const evident =
    isPlain && (isEvident(fit) || isSquare) && short >= SMALLEST_EVIDENT_SIDE && long <= short * MOST_OBLONG_EVIDENT
  return { shape, dimNames: nameDimensions(shape, strides, fit), strides, offset, fit, evident }
}

/** Where a picture lies in a row, without the evidence for it. */
export type Geometry = Pick<SeenPicture, 'shape' | 'dimNames' | 'strides' | 'offset'>

export function sizeOf({ shape, dimNames }: Pick<SeenPicture, 'shape' | 'dimNames'>, name: string): number {
  return shape[dimNames.indexOf(name)] ?? 1
}

/** The picture again with its groups of nearly equal values as channels, if it has them. */
function withAlikeChannels(framed: Framed, padded: boolean): SeenPicture {
  const plain = toPicture(framed, padded)
  const { probe, fit } = framed
  const channels = fit.step === 1 ? alikeChannels(probe, fit.line, sizeOf(plain, 'W')) : 1
  if (channels === 1) return plain
  const [grouped] = rankLines(probe, channels, [fit.line])
  const picture = grouped && toPicture({ ...framed, fit: grouped }, padded)
  if (!picture || (plain.evident && !picture.evident)) return plain
  // Pixels that are merely wide, as on old consoles, would leave a sliver.
  return sizeOf(picture, 'H') <= TALLEST_GROUPED * sizeOf(picture, 'W') * (channels === 3 ? 3 : 1) ? picture : plain
}

/** Between readings of one stack, the picture's two dimensions are those that look most alike. */
function lopsidedness(probe: Probe, picture: SeenPicture): number {
  const { step, line } = picture.fit
  const oblong = Math.abs(Math.log(sizeOf(picture, 'H') / sizeOf(picture, 'W')))
  return Math.abs(excess(probe.gap(step), probe.gap(line))) + oblong + (step > COLOUR_CHANNELS ? BANDS_HANDICAP : 0)
}

/** Below 0 if `a` is the better: it finds all that `b` does and more, or else it fits better. */
function compare(probe: Probe, a: SeenPicture, b: SeenPicture): number {
  const covers = (one: SeenPicture, other: SeenPicture): boolean =>
    other.strides.every((stride) => one.strides.includes(stride))
  if (covers(a, b) && covers(b, a)) return lopsidedness(probe, a) - lopsidedness(probe, b)
  if (covers(a, b) || covers(b, a)) return b.shape.length - a.shape.length
  const quality = ({ fit }: SeenPicture): number => fit.score + fit.drift + fit.smooth
  return quality(b) - quality(a)
}

function search(probe: Probe, counts: number[], padded: boolean, frame: (step: number) => Framed[]): SeenPicture[] {
  const best: SeenPicture[] = []
  const rest: SeenPicture[] = []
  for (const step of [...repeatingSteps(probe, counts), 1]) {
    const frames = frame(step)
    const isClose = ({ fit }: Framed): boolean => fit.score > CLOSE_SCORE * frames[0].fit.score
    const [first, ...others] = frames
      .filter(isClose)
      .slice(0, CANDIDATES)
      .filter((framed) => !isWave(framed.probe, framed.fit))
      .map((framed) => withAlikeChannels(padded ? skipHeader(framed) : framed, padded))
    if (!first) continue
    best.push(first)
    rest.push(...others)
    if (first.evident && step < SMALLEST_SIDE) break
  }
  best.sort((a, b) => Number(b.evident) - Number(a.evident) || compare(probe, a, b))
  return [...best, ...rest]
}

/** The ways to read the rows as pictures that use every element, best first. */
export function findPictures(probe: Probe, padded = false): SeenPicture[] {
  if (!probe.varies || probe.length < SMALLEST_SIDE ** 2) return []
  const divisors = divisorsOf(probe.length)
  // Padding need not be a whole number of pixels.
  const steps = padded ? [...new Set([2, 3, 4, ...divisors])] : divisors
  return search(probe, steps, padded, (step) => {
    const lines = divisors.filter((line) => line % step === 0 || (padded && step === 3 && line % 4 === 0))
    return rankLines(probe, step, lines).map((fit) => ({ probe, offset: 0, fit }))
  })
}

/** As `findPictures`, for rows of no declared shape, which may also have a header and padded lines. */
export function findFramedPictures(probe: Probe): SeenPicture[] {
  const whole = findPictures(probe, true)
  const exact = whole.at(0)
  if (
    !probe.varies ||
    probe.length < SMALLEST_EVIDENT_SIDE ** 2 ||
    (exact?.evident && exceeds(exact.fit, BEYOND_DOUBT))
  )
    return whole
  const loose = search(probe, [2, 3, 4], true, (step) => looseLines(probe, step)).filter(
    ({ evident, fit }) => evident && exceeds(fit, LOOSE),
  )
  const framed = loose.at(0)
  if (!framed || !exact?.evident) return framed ? [framed, ...whole] : whole
  const isStack = exact.strides.includes(framed.fit.line) || framed.fit.line > SEVERAL_LINES * exact.fit.line
  const isBetter = framed.fit.score > exact.fit.score + LOOSE_LEAD && !isStack && exact.fit.step <= COLOUR_CHANNELS
  return isBetter ? [framed, ...whole] : whole
}
