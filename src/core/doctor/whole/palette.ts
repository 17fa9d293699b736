import { sum } from './scanned.ts'

// Colours are binned by red against blue, green against both, and brightness. Swapping red and blue mirrors the first.
const WARMTH_EDGES = [0.012, 0.04, 0.1, 0.2, 0.35]
const GREEN_EDGES = [-0.08, -0.02, 0.02, 0.08]
const LIGHT_EDGES = [60, 150]
const WARMTHS = 2 * WARMTH_EDGES.length + 1
const BINS = WARMTHS * (GREEN_EDGES.length + 1) * (LIGHT_EDGES.length + 1)
/** Added to a pixel's sum of levels, so that the noise of a nearly black one is no colour. */
const DARKNESS = 30

/** Each picture's share of pixels in each bin, summed over the pictures. The squares say how much pictures differ. */
export interface Palette {
  rows: number
  sums: Float64Array
  squares: Float64Array
}

function rank(edges: number[], value: number): number {
  let below = 0
  while (value > edges[below]) below++
  return below
}

export function emptyPalette(): Palette {
  return { rows: 0, sums: new Float64Array(BINS), squares: new Float64Array(BINS) }
}

/** Each picture is levels of red, green and blue in turn. */
export function paletteOf(pictures: Float32Array[]): Palette {
  const palette = { ...emptyPalette(), rows: pictures.length }
  const shares = new Float64Array(BINS)
  for (const levels of pictures) {
    shares.fill(0)
    for (let at = 0; at < levels.length; at += 3) {
      const red = levels[at]
      const blue = levels[at + 2]
      const total = red + levels[at + 1] + blue
      const warmth = (red - blue) / (total + DARKNESS)
      const green = (levels[at + 1] - (red + blue) / 2) / (total + DARKNESS)
      const line = rank(LIGHT_EDGES, total / 3) * (GREEN_EDGES.length + 1) + rank(GREEN_EDGES, green)
      const side = warmth < 0 ? -1 : 1
      shares[line * WARMTHS + WARMTH_EDGES.length + side * rank(WARMTH_EDGES, side * warmth)] += 3 / levels.length
    }
    for (let bin = 0; bin < BINS; bin++) {
      palette.sums[bin] += shares[bin]
      palette.squares[bin] += shares[bin] ** 2
    }
  }
  return palette
}

const mirror = (bin: number): number => bin + WARMTHS - 1 - 2 * (bin % WARMTHS)

export function swapped({ rows, sums, squares }: Palette): Palette {
  return { rows, sums: sums.map((_, bin) => sums[mirror(bin)]), squares: sums.map((_, bin) => squares[mirror(bin)]) }
}

/** With a `sign` of -1, takes `b` out of `a`. */
export function joined(a: Palette, b: Palette, sign = 1): Palette {
  return {
    rows: a.rows + sign * b.rows,
    sums: a.sums.map((own, bin) => own + sign * b.sums[bin]),
    squares: a.squares.map((own, bin) => own + sign * b.squares[bin]),
  }
}

/** The share of pixels that are redder than blue, less the share that are bluer. */
export function warmthOf({ rows, sums }: Palette): number {
  return sum(Array.from(sums, (share, bin) => share * Math.sign((bin % WARMTHS) - WARMTH_EDGES.length))) / rows
}

/** Keeps bins that hardly any pixel falls in from counting much. */
const RARE = 1e-3

/** A chi-squared distance from 0 to 2, and the part of it that two samples of one kind of picture would show. */
function distance(a: Palette, b: Palette): { beyondChance: number; chance: number } {
  const mean = ({ sums, rows }: Palette, bin: number): number => sums[bin] / rows
  const error = (own: Palette, bin: number): number =>
    (own.squares[bin] / own.rows - mean(own, bin) ** 2) / (own.rows - 1)
  let total = 0
  let chance = 0
  for (let bin = 0; bin < BINS; bin++) {
    const weight = 1 / (mean(a, bin) + mean(b, bin) + RARE)
    total += weight * (mean(a, bin) - mean(b, bin)) ** 2
    chance += weight * (error(a, bin) + error(b, bin))
  }
  return { beyondChance: total - chance, chance }
}

const FEWEST_ROWS = 8
/** Set on the data sets of bench/whole. */
const SWAP = { timesChance: 2, leastDistance: 0.02, mostLeft: 0.25, mostLeftDistance: 0.1 }
/** Drawings in a few flat colours can mirror each other by design, as red and blue squares do. */
const FEWEST_COLOURS = 6

/**
 * How much nearer one palette comes to another once red and blue are swapped; 0 unless it was far and is then near.
 * Pictures of another subject are far either way.
 */
export function swapEvidence(own: Palette, others: Palette): number {
  if (Math.min(own.rows, others.rows) < FEWEST_ROWS) return 0
  if (own.sums.filter((share) => share > RARE * own.rows).length < FEWEST_COLOURS) return 0
  const before = distance(own, others)
  const after = distance(swapped(own), others)
  const isFar = before.beyondChance > Math.max(SWAP.leastDistance, SWAP.timesChance * before.chance)
  const isNear =
    after.beyondChance < Math.min(SWAP.mostLeft * before.beyondChance, SWAP.mostLeftDistance + 2 * after.chance)
  return isFar && isNear ? before.beyondChance - after.beyondChance : 0
}
