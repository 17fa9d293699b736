import { divisorsOf } from '../tensor/divisors.ts'
import { excess, type LineFit, SMALLEST_SIDE } from './lines.ts'
import type { Probe } from './probe.ts'

/** A plane is at most this many times as wide as it is high, unless it has `TALL_ENOUGH` lines. */
const FLATTEST_PLANE = 8
const TALL_ENOUGH = 64
/** The lines from one line of print, or course of bricks, to the next. */
const PATTERN_PERIODS = { least: 6, most: 64 }
/** A height gets a full measure if a quick one shows a seam of this many usual gaps, or this much recurrence. */
const HINT = { seam: 1.5, recurrence: 0.1 }
/** The evidence that is enough alone: for three planes or square ones, which are usual, and for any others. */
const USUAL = { recurrence: 0.12, seam: 0.5 }
const UNUSUAL = { recurrence: 0.4, seam: 1 }
/** With this seam, unusual planes need only the recurrence of usual ones. */
const SUPPORTING_SEAM = 0.3
/** Enough for usual planes, if both are there. */
const TOGETHER = { recurrence: 0.04, seam: 0.2 }
/** How much weaker than the rest the first seam may measure, having fewer places. */
const FIRST_SEAM_SLACK = 0.1
/** A multiple of a height beats it only with this many times its score. */
const MULTIPLE_LEAD = 8
/** Colours recur if a plane's gap to the next frame is under this share of that to its neighbours. Two frames show less. */
const FRAME_GAP = { many: 0.9, two: 0.7 }

/** How much better a picture's detail recurs `height` lines on than at each of `shifts` lines from there. */
export function recurrence(probe: Probe, { step, line }: LineFit, height: number, shifts: number[] = []): number {
  const detailGap = (lines: number): number => probe.slopeGap(lines * line, step) + probe.slopeGap(lines * line, line)
  const aside = Math.ceil(height / 4)
  const others = [-aside, aside, ...shifts].map((shift) => detailGap(height + shift))
  return excess(Math.min(...others), detailGap(height))
}

/**
 * How much more the values jump at the boundaries of planes than at the strides about them. Those reach 8 back, since
 * a JPEG's blocks and an enlargement's pixels also end in jumps.
 */
function seam(probe: Probe, stride: number, size: number, period: number): number {
  const after = (index: number): number => probe.gapWithin(stride, index * stride, stride, period)
  const across = after(size - 1)
  if (!(across > probe.gap(stride))) return 0
  const others = [-1, 1, 2, 3, 4, 6, 7, 8].filter((back) => back < size).map((back) => after(size - 1 - back))
  return excess(across, Math.max(probe.gap(stride), ...others))
}

function isWorthMeasuring(coarse: Probe, fit: LineFit, height: number, lines: number): boolean {
  const { step, line } = fit
  if (lines === 3 * height || height * step === line) return true
  const across = coarse.gapWithin(line, (height - 1) * line, line, height * line)
  return across > HINT.seam * coarse.gap(line) || recurrence(coarse, fit, height) > HINT.recurrence
}

/** The lines in one plane, where the row holds several colour planes, frames or slices; else all its lines. */
export function findHeight(probe: Probe, fit: LineFit): number {
  const { step, line } = fit
  const width = Math.floor(line / step)
  const lines = Math.floor(probe.length / line)
  const heights = divisorsOf(lines)
    .filter(
      (height) => height < lines && height >= Math.max(SMALLEST_SIDE, Math.min(width / FLATTEST_PLANE, TALL_ENOUGH)),
    )
    .filter((height) => isWorthMeasuring(probe.coarse, fit, height, lines))
    .map((height) => {
      const plane = height * line
      const count = lines / height
      // Lines of print and courses of bricks recur too, but just as well one of their own periods sooner.
      const periods = divisorsOf(height).filter(
        (period) => period >= PATTERN_PERIODS.least && period <= Math.min(height / 2, PATTERN_PERIODS.most),
      )
      const recurs = recurrence(
        probe,
        fit,
        height,
        periods.map((period) => -period),
      )
      // At a third of the true height, every third boundary is a true seam. So the first one is also measured alone.
      const jump = Math.min(
        seam(probe, line, height, plane),
        seam(probe, line, height, probe.length) + FIRST_SEAM_SLACK,
      )
      const usual = count === 3 || height === width
      const found =
        recurs > (usual || jump > SUPPORTING_SEAM ? USUAL : UNUSUAL).recurrence ||
        (jump > (usual ? USUAL : UNUSUAL).seam && (usual || count > 2)) ||
        (usual && recurs > TOGETHER.recurrence && jump > TOGETHER.seam)
      return { height, found, score: recurs + Math.max(jump, 0) }
    })
    .filter(({ found }) => found)
  const isBeaten = ({ height, score }: (typeof heights)[number]): boolean =>
    heights.some(
      (other) =>
        other.score > (other.height % height === 0 ? MULTIPLE_LEAD * score : score) && height % other.height !== 0,
    )
  return heights.find((candidate) => !isBeaten(candidate))?.height ?? lines
}

/** Splits `count` planes into frames and colours, such as 8 frames of 3 planes, where every few planes recur. */
export function groupPlanes(probe: Probe, plane: number, count: number): number[] {
  for (const size of [3, 4]) {
    if (count <= size || count % size !== 0) continue
    const others = Math.min(probe.gap(plane), probe.gap((size - 1) * plane))
    if (probe.gap(size * plane) < (count > 2 * size ? FRAME_GAP.many : FRAME_GAP.two) * others)
      return [count / size, size]
  }
  for (const groups of [3, 4, 2]) {
    if (count < 4 * groups || count % groups !== 0) continue
    if (seam(probe, plane, count / groups, (count / groups) * plane) > UNUSUAL.seam) return [groups, count / groups]
  }
  return count > 1 ? [count] : []
}
