/** A few numbers for each row that was read, in row order. A row with no finite value has NaN for the four figures. */
export interface RowFigures {
  /** How many entries are filled. */
  count: number
  /** Each entry's row in the data set. */
  row: Uint32Array
  min: Float64Array
  max: Float64Array
  mean: Float64Array
  std: Float64Array
  nan: Uint32Array
  /** Of the shape, dtype and bytes, as two words an entry. */
  hash: Uint32Array
}

const COLUMNS = ['row', 'min', 'max', 'mean', 'std', 'nan'] as const

export function emptyFigures(room: number): RowFigures {
  const unknown = (): Float64Array => new Float64Array(room).fill(NaN)
  return {
    count: 0,
    row: new Uint32Array(room),
    min: unknown(),
    max: unknown(),
    mean: unknown(),
    std: unknown(),
    nan: new Uint32Array(room),
    hash: new Uint32Array(2 * room),
  }
}

/** Gives the index of the first of `count` new entries. */
export function addRows(figures: RowFigures, firstRow: number, count: number): number {
  const first = figures.count
  for (let index = 0; index < count; index++) figures.row[first + index] = firstRow + index
  figures.count += count
  return first
}

export function appendFigures(figures: RowFigures, more: RowFigures): void {
  for (const column of COLUMNS) figures[column].set(more[column].subarray(0, more.count), figures.count)
  figures.hash.set(more.hash.subarray(0, 2 * more.count), 2 * figures.count)
  figures.count += more.count
}

/** The first entry that is not before `row`. */
export function entryOf({ row: rows, count }: RowFigures, row: number): number {
  let low = 0
  let high = count
  while (low < high) {
    const middle = (low + high) >>> 1
    if (rows[middle] < row) low = middle + 1
    else high = middle
  }
  return low
}

/** Whether a row holds two values and none between them: only then does its variance reach this bound (Bhatia–Davis). */
export function isTwoValued({ min, max, mean, std }: RowFigures, entry: number): boolean {
  return std[entry] ** 2 > (1 - 1e-7) * (max[entry] - mean[entry]) * (mean[entry] - min[entry])
}

/** Leaves room for the rounding of bfloat16. */
const LENGTH_SLACK = 0.02

/** Of a row of so many elements. */
export function euclideanLength({ mean, std }: RowFigures, entry: number, elements: number): number {
  return Math.hypot(mean[entry], std[entry]) * Math.sqrt(elements)
}

/** As a normalised embedding has. */
export function hasUnitLength(figures: RowFigures, entry: number, elements: number): boolean {
  return Math.abs(euclideanLength(figures, entry, elements) - 1) < LENGTH_SLACK
}
