import type { Probe } from './probe.ts'

/** Below this a side has too few pixels to show anything. */
export const SMALLEST_SIDE = 8
export const MOST_OBLONG = 24
/** Upright edges alone cannot make a match stronger than this. */
const MOST_MATCH_BY_EDGES = 0.6
/** The sum of the differences along a row, in units of its contrast. */
const LEAST_CHANGE = 24

/*
 * The thresholds of the doctor's layout search were set on the files of bench/doctor, between what pictures and other
 * tensors score there. Most are logarithms of a ratio of two gaps: 0.7 is about twice, and 0.1 a tenth more.
 */
const POSSIBLE = { match: 0.08, drift: 0.02, smooth: 0.12 }
export const EVIDENT = { match: 0.15, drift: 0.04, border: 0.35, score: 0.7 }
/** A sharper border than this proves no more. */
const FULL_BORDER = 1.5
/** One border is as good as another if it has this share of its strength. */
const RIVAL_BORDER = 0.6
/** A quick measure is noisy, so it rules a line out only if that fits this many times worse. */
export const COARSE_MARGIN = 1.25
/** What it takes for lines to be preferred to a multiple of them that scores higher. */
const INNER_LINE = { smooth: 0.25, match: 0.3 }
/** The share of the larger gap that is added to both before they are divided. */
const RATIO_FLOOR = 0.02

/** How well the values fit lines of pixels. */
export interface LineFit {
  /** Elements from one pixel to the next. */
  step: number
  /** Elements from one line to the next. */
  line: number
  /** How much more alike a pixel is to the one below than to one half a line aside; 0 is not at all. */
  match: number
  /** How plainly lines end where they should: in a jump to the other side of the picture, or in a flat margin. */
  border: number
  /** How much less alike lines grow with distance. A repeating signal matches as well many periods away. */
  drift: number
  /** How much more alike neighbours in a line are than distant pixels. Features of an embedding are not. */
  smooth: number
  score: number
}

/** The logarithm of a ratio of gaps, kept finite where a gap is 0. */
export function excess(larger: number, smaller: number): number {
  const floor = RATIO_FLOOR * Math.max(larger, smaller) + 1e-9
  return Math.log((larger + floor) / (smaller + floor)) || 0
}

/** The gap at lags half a line to either side of `line`, with channels kept in step. */
export function gapAside(probe: Probe, step: number, line: number): number {
  const half = step * Math.floor(line / step / 2)
  return (probe.gap(line - half) + probe.gap(line + half)) / 2
}

/** The `border` of lines, measured only at the boundaries `first`, `first + period` and so on. */
export function borderAt(probe: Probe, step: number, line: number, first: number, period: number): number {
  const jump = excess(probe.gapWithin(step, first - step, step, period), probe.gap(step))
  if (jump >= 0) return jump
  const calm = excess(probe.gap(line), probe.gapWithin(line, first - step, 2 * step, period))
  return Math.max(0, Math.min(-jump, calm))
}

/** Whether a border is about as plain as that of `fit`. */
export function rivalsBorder(border: number, fit: LineFit): boolean {
  return border > RIVAL_BORDER * Math.min(fit.border, FULL_BORDER)
}

/** A picture's line ends in one jump. A series that is cut where it is steepest is also steep just before and after. */
function suddenBorder(probe: Probe, step: number, line: number): number {
  const border = borderAt(probe, step, line, line, line)
  if (!(border > 0)) return border
  const stepAt = (column: number): number => probe.gapWithin(step, line + (column - 1) * step, step, line)
  const jump = stepAt(0)
  return jump > probe.gap(step) ? Math.max(0, Math.min(border, excess(jump, Math.min(stepAt(-1), stepAt(1))))) : border
}

export function fitLines(probe: Probe, step: number, line: number): LineFit {
  const down = probe.gap(line)
  // Where a scene is mostly level bands, any pixel of the next line is as alike; only its few upright edges line up.
  const edgesAside = probe.slopeGap(line + step * Math.floor(line / step / 3), step)
  const edges = Math.min(excess(edgesAside, probe.slopeGap(line, step)), MOST_MATCH_BY_EDGES)
  // A step or a slow curve changes too seldom to measure, and is no picture.
  const isBusy = probe.gap(step) * probe.length > LEAST_CHANGE
  const match = isBusy ? Math.max(excess(gapAside(probe, step, line), down), edges) : 0
  const border = suddenBorder(probe, step, line)
  const drift = excess(Math.min(probe.gap(2 * line), probe.gap(3 * line)), down)
  const smooth = excess(probe.gap(step * Math.floor(line / step / 3)), probe.gap(step))
  return { step, line, match, border, drift, smooth, score: match + Math.min(border, FULL_BORDER) }
}

/** Whether a fit is above each of these limits. */
export function exceeds(fit: LineFit, limits: Partial<LineFit>): boolean {
  return Object.entries(limits).every(([measure, limit]) => fit[measure as keyof LineFit] > limit)
}

/** Whether the fit could be a picture's. */
export function isPossible(fit: LineFit): boolean {
  return exceeds(fit, POSSIBLE)
}

/** Whether the fit is hardly to be had from anything but a picture. */
export function isEvident(fit: LineFit): boolean {
  return isPossible(fit) && exceeds(fit, EVIDENT)
}

/** Whether lines of this length make a picture. There may be many more lines than columns: planes lie end to end. */
export function isPictureSized(length: number, step: number, line: number): boolean {
  const width = line / step
  const lines = length / line
  return Math.min(width, lines) >= SMALLEST_SIDE && width <= lines * MOST_OBLONG
}

/** The possible fits among these line lengths, best first. */
export function rankLines(probe: Probe, step: number, lines: readonly number[]): LineFit[] {
  const fits = lines
    .filter((line) => isPictureSized(probe.length, step, line))
    .filter((line) => probe.coarse.gap(line) <= COARSE_MARGIN * gapAside(probe.coarse, step, line))
    .filter((line) => probe.gap(line) < gapAside(probe, step, line) && probe.gap(line) < probe.gap(2 * line))
    .map((line) => fitLines(probe, step, line))
    .filter(isPossible)
    .sort((a, b) => Number(isEvident(b)) - Number(isEvident(a)) || b.score - a.score)
  // Two lines, or a whole frame, also repeat and end at a border: the line is the shortest run that does.
  const holds = (outer: LineFit, inner: LineFit): boolean =>
    inner.line < outer.line &&
    outer.line % inner.line === 0 &&
    isEvident(inner) &&
    inner.smooth > INNER_LINE.smooth &&
    inner.match > Math.min(INNER_LINE.match, outer.match / 2) &&
    rivalsBorder(borderAt(probe, step, inner.line, inner.line, outer.line), inner)
  return fits.filter((fit) => !fits.some((inner) => holds(fit, inner)))
}
