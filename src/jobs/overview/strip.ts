import { entryOf, type RowFigures } from '../../core/stats/row-figures.ts'

/** What the rows under one step of the strip come to. The five figures are NaN where none has a finite value. */
export interface Step {
  start: number
  end: number
  rowsRead: number
  min: number
  max: number
  /** The extremes of the rows' means, so that one odd row among thousands still shows. */
  lowestMean: number
  highestMean: number
  /** The rows' deviations, averaged. */
  std: number
  nan: number
  /** Where a click goes: the first row with NaN, or else the one that differs most from the row before it. */
  row: number
}

function jumpAt({ min, max, mean, std }: RowFigures, entry: number): number {
  const by = (values: Float64Array): number => Math.abs(values[entry] - values[entry - 1])
  return by(min) + by(max) + by(mean) + by(std)
}

function stepOf(figures: RowFigures, start: number, end: number): Step {
  const first = entryOf(figures, start)
  const last = entryOf(figures, end)
  let min = Infinity
  let max = -Infinity
  let lowestMean = Infinity
  let highestMean = -Infinity
  let std = 0
  let nan = 0
  let valued = 0
  let largestJump = 0
  let row = first < last ? figures.row[first] : start
  for (let entry = first; entry < last; entry++) {
    const jump = figures.nan[entry] > 0 ? Infinity : entry > 0 ? jumpAt(figures, entry) : 0
    if (jump > largestJump) {
      largestJump = jump
      row = figures.row[entry]
    }
    nan += figures.nan[entry]
    if (Number.isNaN(figures.mean[entry])) continue
    min = Math.min(min, figures.min[entry])
    max = Math.max(max, figures.max[entry])
    lowestMean = Math.min(lowestMean, figures.mean[entry])
    highestMean = Math.max(highestMean, figures.mean[entry])
    std += figures.std[entry]
    valued++
  }
  if (valued === 0) min = max = lowestMean = highestMean = NaN
  return { start, end, rowsRead: last - first, min, max, lowestMean, highestMean, std: std / valued, nan, row }
}

/** A data set's `rows` in at most `most` steps of about equal length. */
export function stripOf(figures: RowFigures, rows: number, most: number): Step[] {
  const count = Math.min(rows, most)
  const edge = (index: number): number => Math.floor((index * rows) / count)
  return Array.from({ length: count }, (_, index) => stepOf(figures, edge(index), edge(index + 1)))
}
