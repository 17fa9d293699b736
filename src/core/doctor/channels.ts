import { divisorsOf } from '../tensor/divisors.ts'
import { COARSE_MARGIN, excess, SMALLEST_SIDE } from './lines.ts'
import type { Probe } from './probe.ts'

const MOST_BANDS = 512
const MOST_STEPS = 2
const MOST_ALIKE_CHANNELS = 32
/** The gap at a pixel's length, as a share of those half a pixel off and of that at two pixels, is under these. */
const DIP = { halfOff: 0.95, twoOn: 1.03 }
/** Channels still dip this far this many pixels on, or else their slopes differ by under this share. */
const LASTING_DIP = { pixels: 7, share: 0.9 }
const SHARED_DETAIL = 0.7
/** A multiple of a step only echoes it, unless its gap is under this share of the step's. */
const ECHO = 0.6
/** The grouping that colour channels need, and that more channels than that do. Under `none` there is no need to go on. */
const GROUPING = { none: 0.1, colours: 0.2, many: 0.5 }
/** A mask changes at so few places that weak groups come by chance. Its real channels would be all but equal. */
const MASK = { flatness: 0.8, grouping: 0.8 }

/** Whether values repeat `step` apart, and less well a little nearer or further. */
function repeatsAt(probe: Probe, step: number): boolean {
  const half = Math.floor(step / 2)
  if (probe.coarse.gap(step) > COARSE_MARGIN * probe.coarse.gap(step - half)) return false
  const gap = probe.gap(step)
  return (
    [step - half, step + half].every((lag) => gap < DIP.halfOff * probe.gap(lag)) &&
    [step - 1, step + 1].every((lag) => gap < probe.gap(lag)) &&
    gap < DIP.twoOn * probe.gap(2 * step)
  )
}

/** The strokes of small print also repeat every few elements. Channels keep it up for long, or share their detail. */
function actsAsChannels(probe: Probe, step: number): boolean {
  const far = LASTING_DIP.pixels * step
  return (
    probe.gap(far) < LASTING_DIP.share * Math.min(probe.gap(far - 1), probe.gap(far + 1)) ||
    probe.slopeGap(1, step) < SHARED_DETAIL * probe.slopeGap(step, step)
  )
}

/** The likeliest few of `counts` at which values repeat as they do from pixel to pixel, the largest first. */
export function repeatingSteps(probe: Probe, counts: readonly number[]): number[] {
  const steps: number[] = []
  for (const step of counts) {
    if (step < 2 || step > MOST_BANDS) continue
    const isEcho = (smaller: number): boolean =>
      step % smaller === 0 && probe.coarse.gap(step) > ECHO * probe.gap(smaller)
    if (steps.some(isEcho) || !repeatsAt(probe, step)) continue
    if (step === 2 || step >= SMALLEST_SIDE || actsAsChannels(probe, step)) steps.push(step)
  }
  const few = steps.filter((step) => step < SMALLEST_SIDE)
  const many = steps.filter((step) => step >= SMALLEST_SIDE)
  return [...many.sort((a, b) => probe.gap(a) - probe.gap(b)).slice(0, MOST_STEPS), ...few.reverse()]
}

/** How much more the values change after the last of a group than after any other; `change` is by place in it. */
function grouping(size: number, change: (place: number) => number): number {
  const across = change(size - 1)
  let least = Infinity
  for (let place = 0; place < size - 1 && least > GROUPING.none; place++)
    least = Math.min(least, excess(across, change(place)))
  return least
}

/** How plainly the lines come in groups of `size` equal ones, as in an enlarged picture. */
export function lineGrouping(probe: Probe, line: number, size: number): number {
  return grouping(size, (place) => probe.gapWithin(line, place * line, line, size * line))
}

/**
 * The number of interleaved channels too alike to repeat, such as grey stored as RGB or stacked frames; 1 for none.
 * An enlarged picture also has groups of equal values, but has them from line to line as well.
 */
export function alikeChannels(probe: Probe, line: number, used: number): number {
  let best = { size: 1, along: 0 }
  for (const size of divisorsOf(used)) {
    if (size < 3 || size > Math.min(MOST_ALIKE_CHANNELS, used / SMALLEST_SIDE)) continue
    // The last group is left out: the jump at the end of a line would pass for one of its own.
    const along = grouping(size, (place) => probe.gapWithin(1, place, used / size - 1, line, size))
    if (along > (size <= 4 ? GROUPING.colours : GROUPING.many) && along > best.along) best = { size, along }
  }
  if (best.size === 1 || (best.along < MASK.grouping && probe.flatness > MASK.flatness)) return 1
  return lineGrouping(probe, line, best.size) < Math.min(best.along / 2, 1) ? best.size : 1
}
