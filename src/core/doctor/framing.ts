import { excess, gapAside, isPictureSized, type LineFit, rankLines } from './lines.ts'
import type { Probe } from './probe.ts'

const LONGEST_LINE = 16_384
const MOST_OBLONG_FRAMED = 6
const SHORTLIST = 6
const LONGEST_HEADER = 1024

/** Lines that start `offset` elements into the row. `probe` covers only them. */
export interface Framed {
  probe: Probe
  offset: number
  fit: LineFit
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

/** Fits lines of any length, which leave elements over: a header before them, or else a trailer. Best first. */
export function looseLines(probe: Probe, step: number): Framed[] {
  return likelyLines(probe, step)
    .flatMap((line) => {
      const spare = probe.length % line
      return [...new Set([spare, 0])].flatMap((offset) => {
        const lines = probe.window(offset, probe.length - spare)
        const [fit] = rankLines(lines, step, [line])
        // Where the margins are flat a trailer fits as well as a header, which is the commoner.
        return fit ? [{ probe: lines, offset, fit: { ...fit, score: fit.score - (offset === spare ? 0 : 0.3) } }] : []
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
    if (lineGap(count - 1) > Math.max(3 * usual, 0.8)) {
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
  const isNoise = (gap: number): boolean => gap > Math.max(3 * usual, 0.8)
  const noisy = isNoise(change(line - 1, 1))
  let end = line
  while (end > line / 3 && (noisy ? isNoise(change(end - 1, 1)) : change(end - 1, 1) === 0)) end--
  // Rounding up keeps a last channel that never changes, such as alpha.
  const [width, widest] = [Math.ceil(end / step), Math.floor(line / step)]
  if (width >= widest || end <= line / 3) return widest
  // A flat background fades out and has its like on the left; padding cuts the picture off.
  const isCutOff = change((width - 1) * step, step) > 0.4 * usual && change(0, step) > 0.2 * usual
  return isCutOff ? width : widest
}
