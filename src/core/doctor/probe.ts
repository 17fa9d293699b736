/** One row's elements: `read(start)` is the first. */
export interface Signal {
  read: (index: number) => number
  start: number
}

/** The golden ratio's fraction, in 32 bits. */
const GOLDEN = 0x9e3779b9
/** In units of a row's contrast: a few hot pixels or no-data values must not outweigh the rest. */
const LARGEST_DIFFERENCE = 6
const COARSE_SAMPLES = 256
const CONTRAST_SAMPLES = 128
const LEVEL_ROWS = 7
const LEVEL_PLACES = 21
/** Rows are averaged by logarithm, so that one scrambled row cannot outvote the rest. Gaps below this count as none. */
const NEGLIGIBLE_GAP = 0.02

/** The `index`th of any number of places spread evenly over `0…length`, in step with no period. */
export function scatter(index: number, length: number): number {
  return Math.floor((Math.imul(index + 1, GOLDEN) >>> 0) * 2 ** -32 * length)
}

/** The mean difference between unrelated elements of a row. */
function contrastOf({ read, start }: Signal, length: number): number {
  let sum = 0
  for (let sample = 0; sample < CONTRAST_SAMPLES; sample++) {
    const difference = Math.abs(
      read(start + scatter(sample, length)) - read(start + scatter(sample ** 2 + 999, length)),
    )
    if (difference < Infinity) sum += difference
  }
  return sum / CONTRAST_SAMPLES
}

/**
 * Measures how much elements a given distance apart differ, in rows of one length. It looks at a fixed number of
 * places, so a huge tensor costs no more than a small one, and each row counts alike whatever its contrast.
 */
export class Probe {
  readonly length: number
  private readonly rows: (Signal & { weight: number })[]
  private readonly samples: number
  private readonly gaps = new Map<number, number>()
  private fewer: Probe | undefined

  constructor(signals: readonly Signal[], length: number, samples: number) {
    this.length = length
    this.samples = samples
    this.rows = signals
      .map(({ read, start }) => ({ read, start, weight: 1 / contrastOf({ read, start }, length) }))
      .filter(({ weight }) => weight < Infinity)
  }

  /** Whether any row has two different values to measure. */
  get varies(): boolean {
    return this.rows.length > 0
  }

  /** The share of elements that equal the next. */
  get flatness(): number {
    let equal = 0
    for (let sample = 0; sample < COARSE_SAMPLES; sample++) {
      const { read, start } = this.rows[sample % this.rows.length]
      const at = start + scatter(sample, this.length - 1)
      if (read(at) === read(at + 1)) equal++
    }
    return equal / COARSE_SAMPLES
  }

  /** The same rows, measured at fewer places. */
  get coarse(): Probe {
    return (this.fewer ??= this.window(0, this.length, COARSE_SAMPLES))
  }

  /** The same rows from element `offset` on. */
  window(offset: number, length: number, samples = this.samples): Probe {
    const signals = this.rows.map(({ read, start }) => ({ read, start: start + offset }))
    return new Probe(signals, length, samples)
  }

  /** The mean difference between elements `lag` apart: about 1 where they are unrelated. */
  gap(lag: number): number {
    let gap = this.gaps.get(lag)
    if (gap === undefined) this.gaps.set(lag, (gap = this.gapWithin(lag, 0, 1, 1)))
    return gap
  }

  /** `gap` over only the runs of `width` elements, `pace` apart, that start at `first`, `first + period` and so on. */
  gapWithin(lag: number, first: number, width: number, period: number, pace = 1): number {
    return this.measure(lag, 0, first, width, period, pace)
  }

  /**
   * `gap` of the slopes along `slope`, which match between colour planes even where their brightness does not. It is
   * taken over the first `width` elements of each `period`.
   */
  slopeGap(lag: number, slope: number, width = 1, period = 1): number {
    return this.measure(lag, slope, 0, width, period, 1)
  }

  /**
   * The mean of the values about each of a few places in each of a few rows, in units of the row's contrast. It is
   * weighted as a triangle that reaches `span` to either side, which cancels any wave of that length or shorter.
   */
  levels(span: number): number[][] {
    return this.rows.slice(0, LEVEL_ROWS).map(({ read, start, weight }) =>
      Array.from({ length: LEVEL_PLACES }, (_, place) => {
        const centre = start + span + scatter(place, this.length - 2 * span)
        let sum = 0
        for (let away = 1 - span; away < span; away++) sum += (span - Math.abs(away)) * read(centre + away)
        return (sum * weight) / span ** 2
      }),
    )
  }

  /** NaN where there is nothing to measure, which fails every comparison. */
  private measure(lag: number, slope: number, first: number, width: number, period: number, pace: number): number {
    const places = (Math.floor((this.length - 1 - lag - slope - first - (width - 1) * pace) / period) + 1) * width
    const each = Math.min(places, Math.ceil(this.samples / this.rows.length))
    let logarithms = 0
    let measured = 0
    for (const { read, start, weight } of this.rows) {
      let sum = 0
      let count = 0
      for (let sample = 0; sample < each; sample++) {
        const place = (each === places ? sample : scatter(measured * each + sample, places)) | 0
        const at =
          start + first + (width === 1 ? place * period : ((place / width) | 0) * period + (place % width) * pace)
        let difference = read(at + lag) - read(at)
        if (slope > 0) difference -= read(at + lag + slope) - read(at + slope)
        difference = Math.abs(difference) * weight
        if (!(difference < Infinity)) continue
        sum += difference < LARGEST_DIFFERENCE ? difference : LARGEST_DIFFERENCE
        count++
      }
      if (count === 0) continue
      logarithms += Math.log1p(sum / count / NEGLIGIBLE_GAP)
      measured++
    }
    return Math.expm1(logarithms / measured) * NEGLIGIBLE_GAP
  }
}
