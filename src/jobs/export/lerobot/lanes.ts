/** Quantiles are exact up to so many values, which take 32 MiB; past that they are those of an even sample. */
const MOST_KEPT = 2 ** 22
/** Odd, so that a sample of a picture does not fall on the same few columns. */
const THINNING = 3

/** The statistics of each of several interleaved series, such as a picture's channels or a vector's elements. */
export class Lanes {
  readonly width: number
  #count = 0
  readonly #min: Float64Array
  readonly #max: Float64Array
  readonly #mean: Float64Array
  readonly #squares: Float64Array
  #kept: number[] | null
  #step = 1
  #sorted: Float64Array[] | undefined

  constructor(width: number, withQuantiles: boolean) {
    this.width = width
    this.#min = new Float64Array(width).fill(Infinity)
    this.#max = new Float64Array(width).fill(-Infinity)
    this.#mean = new Float64Array(width)
    this.#squares = new Float64Array(width)
    this.#kept = withQuantiles ? [] : null
  }

  /** Value `i` belongs to lane `i % width`. By Welford's method, which keeps its digits far from zero. */
  add(values: Float64Array): void {
    const { width } = this
    for (let start = 0; start < values.length; start += width) {
      const kept = this.#count % this.#step === 0 ? this.#kept : null
      const share = 1 / ++this.#count
      for (let lane = 0; lane < width; lane++) {
        const value = values[start + lane]
        const away = value - this.#mean[lane]
        this.#mean[lane] += away * share
        this.#squares[lane] += away * (value - this.#mean[lane])
        if (value < this.#min[lane]) this.#min[lane] = value
        if (value > this.#max[lane]) this.#max[lane] = value
        kept?.push(value)
      }
      if (kept && kept.length > MOST_KEPT) {
        this.#kept = kept.filter((_, at) => Math.floor(at / width) % THINNING === 0)
        this.#step *= THINNING
      }
    }
  }

  /** `min`, `max`, `mean`, `std` or a percentile such as `q01`, as numpy gives them. Null for any other key. */
  figure(key: string): Float64Array | null {
    if (key === 'min') return this.#min
    if (key === 'max') return this.#max
    if (key === 'mean') return this.#mean
    if (key === 'std') return this.#squares.map((squares) => Math.sqrt(squares / this.#count))
    const kept = this.#kept
    if (!kept || !isQuantile(key)) return null
    const length = kept.length / this.width
    this.#sorted ??= Array.from({ length: this.width }, (_, lane) =>
      Float64Array.from({ length }, (_, at) => kept[at * this.width + lane]).sort(),
    )
    const place = ((length - 1) * Number(key.slice(1))) / 100
    const below = Math.floor(place)
    return Float64Array.from(
      this.#sorted,
      (sorted) => sorted[below] + (sorted[Math.ceil(place)] - sorted[below]) * (place - below),
    )
  }
}

export function isQuantile(key: string): boolean {
  return /^q\d\d$/.test(key)
}
