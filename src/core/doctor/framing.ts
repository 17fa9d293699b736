import { excess, gapAside, isPictureSized, type LineFit, rankLines } from './lines.ts'
import type { Probe } from './probe.ts'

const LONGEST_LINE = 16_384
const MOST_OBLONG_FRAMED = 6
const SHORTLIST = 6
const LONGEST_HEADER = 1024
/** A checksum, a time stamp or a line end. */
const LONGEST_TRAILER = 32
/** Where margins are flat, any start fits. A header is the commonest frame, so the others must score this much more. */
const TRAILER_HANDICAP = 0.3
const BOTH_HANDICAP = 0.5
/** Bytes that are no part of the picture differ by this many times its usual gap, and nearly as unrelated values do. */
const FOREIGN = { times: 3, gap: 0.8 }
/** A picture that padding cuts off still changes at its right and left edges, by these shares of the usual gap. */
const CUT_OFF = { right: 0.4, left: 0.2 }

/** Lines that start `offset` elements into the row. `probe` covers only them. */
export interface Framed {
  probe: Probe
  offset: number
  fit: LineFit
}

function isForeign(gap: number, usual: number): boolean {
  return gap > Math.max(FOREIGN.times * usual, FOREIGN.gap)
}

/** The lags of any length at which the values repeat best, each with its neighbours. */
function likelyLines(probe: Probe, step: number): number[] {
  const { coarse } = probe
  const dips: { line: number; depth: number }[] = []
  for (let line = step; line <= LONGEST_LINE; line++) {
    if (!isPictureSized(probe.length, step, line) || line * line > MOST_OBLONG_FRAMED * step * probe.length) continue
    const gap = coarse.gap(line)
    if (gap > coarse.gap(line - step) || gap > coarse.gap(line + step)) continue
    dips.push({ line, depth: excess(gapAside(coarse, step, line), gap) })
  }
  const deepest = dips.sort((a, b) => b.depth - a.depth).slice(0, SHORTLIST)
  // A dip may be an echo of the line at two or three times its length, or lie a pixel off along a slanted stroke.
  const lines = deepest.flatMap(({ line }) => [1, 2, 3].map((echo) => line / echo).filter(Number.isInteger))
  return [...new Set(lines.flatMap((line) => [line - step, line, line + step]))]
}

/** The jump from the end of a line to the next, if lines start at `start`. */
function jumpBefore(probe: Probe, start: number, step: number, line: number): number {
  return probe.gapWithin(step, start + line - step, step, line) || 0
}

/** Where lines start if there is both a header and a short trailer: after the column with the largest jump. */
function startBeforeTrailer(probe: Probe, step: number, line: number): number {
  const trailers = Array.from({ length: Math.min(LONGEST_TRAILER, line - 1) }, (_, index) => index + 1)
  const starts = trailers.map((trailer) => (probe.length - trailer) % line)
  const jumps = starts.map((start) => jumpBefore(probe, start, step, line))
  return starts[jumps.indexOf(Math.max(...jumps))]
}

/** Fits lines of any length, which leave elements over: a header before them, a trailer, or both. Best first. */
export function looseLines(probe: Probe, step: number): Framed[] {
  const lines = likelyLines(probe, step)
  const closest = lines.toSorted((a, b) => probe.gap(a) - probe.gap(b)).at(0)
  return lines
    .flatMap((line) => {
      const spare = probe.length % line
      const offsets = [spare, 0, ...(line === closest && spare > 0 ? [startBeforeTrailer(probe, step, line)] : [])]
      const jump = (offset: number): number => jumpBefore(probe, offset, step, line)
      // A start that is off by less than a pixel still shows the jump, in some of the channels.
      const isNearMiss = (offset: number): boolean =>
        offsets.some(
          (other) =>
            other !== offset &&
            Math.abs(other - offset) < step &&
            jump(other) > Math.max(jump(offset), probe.gap(step)),
        )
      return [...new Set(offsets)]
        .filter((offset) => !isNearMiss(offset))
        .flatMap((offset) => {
          const window = probe.window(offset, Math.floor((probe.length - offset) / line) * line)
          const [fit] = rankLines(window, step, [line])
          const handicap = offset === spare ? 0 : offset === 0 ? TRAILER_HANDICAP : BOTH_HANDICAP
          return fit ? [{ probe: window, offset, fit: { ...fit, score: fit.score - handicap } }] : []
        })
    })
    .sort((a, b) => b.fit.score - a.fit.score)
}

/** Leaves out a header that fills whole lines: they end in a jump that the bottom of the picture lacks. */
export function skipHeader(framed: Framed): Framed {
  const { probe, fit, offset } = framed
  const lineGap = (index: number): number => probe.gapWithin(fit.line, index * fit.line, fit.line, probe.length)
  const lines = probe.length / fit.line
  for (let count = Math.floor(Math.min((LONGEST_HEADER - offset) / fit.line, lines / 4)); count > 0; count--) {
    // Headers of more than a line are padded to a round size; a line of print has a sharp edge too.
    if (count > 1 && !Number.isInteger(Math.log2(offset + count * fit.line))) continue
    const usual = Math.max(probe.gap(fit.line), lineGap(count), lineGap(count + 1), lineGap(lines - count - 1))
    const skipped = count * fit.line
    if (isForeign(lineGap(count - 1), usual)) {
      return { fit, offset: offset + skipped, probe: probe.window(skipped, probe.length - skipped) }
    }
  }
  return framed
}

/** The pixels in a line, less any padding: columns at its end that never change, or that hold only noise. */
export function unpaddedWidth(whole: Probe, { step, line }: LineFit): number {
  const probe = whole.coarse
  const change = (first: number, width: number): number => probe.gapWithin(line, first, width, line)
  const usual = change(0, Math.floor(line / 2))
  const noisy = isForeign(change(line - 1, 1), usual)
  let end = line
  while (end > line / 3 && (noisy ? isForeign(change(end - 1, 1), usual) : change(end - 1, 1) === 0)) end--
  // Rounding up keeps a last channel that never changes, such as alpha.
  const width = Math.ceil(end / step)
  const widest = Math.floor(line / step)
  if (width >= widest || end <= line / 3) return widest
  // A flat background fades out and has its like on the left; padding cuts the picture off.
  const isCutOff = change((width - 1) * step, step) > CUT_OFF.right * usual && change(0, step) > CUT_OFF.left * usual
  return isCutOff ? width : widest
}
