import { divisorsOf } from '../tensor/divisors.ts'
import { excess, type LineFit, SMALLEST_SIDE } from './lines.ts'
import type { Probe } from './probe.ts'

const FLATTEST_PLANE = 8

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
  return across > 1.5 * coarse.gap(line) || recurrence(coarse, fit, height) > 0.1
}

/** The lines in one plane, where the row holds several colour planes, frames or slices; else all its lines. */
export function findHeight(probe: Probe, fit: LineFit): number {
  const { step, line } = fit
  const [width, lines] = [Math.floor(line / step), Math.floor(probe.length / line)]
  const heights = divisorsOf(lines)
    .filter((height) => height < lines && height >= Math.max(SMALLEST_SIDE, Math.min(width / FLATTEST_PLANE, 64)))
    .filter((height) => isWorthMeasuring(probe.coarse, fit, height, lines))
    .map((height) => {
      const [plane, count] = [height * line, lines / height]
      // Lines of print and courses of bricks recur too, but just as well one of their own periods sooner.
      const periods = divisorsOf(height).filter((period) => period >= 6 && period <= Math.min(height / 2, 64))
      const recurs = recurrence(
        probe,
        fit,
        height,
        periods.map((period) => -period),
      )
      // The first boundary is also measured alone, lest a third of the true height pass on the strength of the true ones.
      const jump = Math.min(seam(probe, line, height, plane), seam(probe, line, height, probe.length) + 0.1)
      const usual = count === 3 || height === width
      const found =
        recurs > (usual || jump > 0.3 ? 0.12 : 0.4) ||
        (jump > (usual ? 0.5 : 1) && (usual || count > 2)) ||
        (usual && recurs > 0.04 && jump > 0.2)
      return { height, found, score: recurs + Math.max(jump, 0) }
    })
    .filter(({ found }) => found)
  const isBeaten = ({ height, score }: (typeof heights)[number]): boolean =>
    heights.some(
      (other) => other.score > (other.height % height === 0 ? 8 * score : score) && height % other.height !== 0,
    )
  return heights.find((candidate) => !isBeaten(candidate))?.height ?? lines
}

/** Splits `count` planes into frames and colours, such as 8 frames of 3 planes, where every few planes recur. */
export function groupPlanes(probe: Probe, plane: number, count: number): number[] {
  for (const size of [3, 4]) {
    if (count <= size || count % size !== 0) continue
    const others = Math.min(probe.gap(plane), probe.gap((size - 1) * plane))
    if (probe.gap(size * plane) < (count > 2 * size ? 0.9 : 0.7) * others) return [count / size, size]
  }
  for (const groups of [3, 4, 2]) {
    if (count < 4 * groups || count % groups !== 0) continue
    if (seam(probe, plane, count / groups, (count / groups) * plane) > 1) return [groups, count / groups]
  }
  return count > 1 ? [count] : []
}
