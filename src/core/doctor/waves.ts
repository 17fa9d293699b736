import { divisorsOf } from '../tensor/divisors.ts'
import { EVIDENT, type LineFit, SMALLEST_SIDE } from './lines.ts'
import type { Probe } from './probe.ts'
import { mean, median } from './summary.ts'

/** In the benchmark, the swell of most sounds is under 0.02 of the contrast, and that of pictures over 0.05. */
const LEAST_SWELL = 0.025
/** Struck notes leak more, but still little beside the change from line to line. Pictures have 0.5 and over. */
const LEAST_SWELL_BY_CHANGE = 0.3
/** Values whose mean is within this share of their contrast from 0 swing to both sides of it, as sound does. */
const CENTRED = 0.7
/** Values that change this many times faster down than along run in one direction only. */
const ONE_WAY = 4

/** A picture has lighter and darker lines. A wave swings about one level, so every stretch of it has the same mean. */
function staysLevel(probe: Probe, { step, line, border }: LineFit): boolean {
  const rows = probe.levels(line).map((levels) => {
    const centre = mean(levels)
    return { centre: Math.abs(centre), swell: mean(levels.map((level) => Math.abs(level - centre))) }
  })
  const swell = median(rows.map((row) => row.swell))
  const isCentred = median(rows.map((row) => row.centre)) < CENTRED
  // Grass and cloth are nearly as level, but their lines have a border, and they are as rough along as down.
  const isSoundLike = (isCentred && border <= EVIDENT.border) || probe.gap(line) > ONE_WAY * probe.gap(step)
  // A faint picture in a strong colour owes its contrast to its channels, so it is measured within one of them.
  const farLags = [Math.floor(line / step / 3) * step, Math.floor(line / step / 2) * step, 3 * line]
  const contrast = step > 1 ? Math.min(1, Math.max(...farLags.map((lag) => probe.gap(lag)))) : 1
  return swell < LEAST_SWELL * contrast || (isSoundLike && swell < LEAST_SWELL_BY_CHANGE * probe.gap(line))
}

/** Whether a line without a border is only a few periods of something shorter, such as five days of hourly readings. */
function repeatsWithinLines(probe: Probe, { step, line, border }: LineFit): boolean {
  if (border > EVIDENT.border) return false
  const periods = divisorsOf(line).filter((period) => period >= SMALLEST_SIDE * step && period < line)
  return periods.some((period) => probe.gap(period) < Math.min(probe.gap(line), probe.gap(period >> 1)))
}

/** Whether what repeats from line to line is sound or a seasonal series, cut at a multiple of its period. */
export function isWave(probe: Probe, fit: LineFit): boolean {
  return staysLevel(probe, fit) || repeatsWithinLines(probe, fit)
}
