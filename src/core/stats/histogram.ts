import { scatter } from '../doctor/probe.ts'
import { DTYPES, numberReader } from '../tensor/dtype.ts'
import { elementCount, type TensorRun } from '../tensor/tensor.ts'
import { physicalChannelDim } from './tally.ts'

const MOST_BINS = 256
/** Values taken from each batch. Counting them all would cost more than all the exact figures together. */
const SAMPLES = 2 ** 16
/** With more channels than this, one histogram serves for all. */
const MOST_CHANNELS = 4

/**
 * Bin `i` runs from `(first + i) * width` up to the next. The width is a power of two, so any two histograms come to
 * the same bins by joining neighbours, and no pass has to find the range first.
 */
export interface Histogram {
  width: number
  first: number
  /** Estimated from a sample, so not whole numbers. */
  counts: number[]
}

function widthFor(min: number, max: number, least: number): number {
  // A bin's number must stay a whole number that a float holds exactly.
  const finest = Math.max(least, max / MOST_BINS - min / MOST_BINS, Math.max(-min, max) * 2 ** -48)
  const width = 2 ** Math.ceil(Math.log2(finest))
  return Math.floor(max / width) - Math.floor(min / width) < MOST_BINS ? width : 2 * width
}

function histogramOf(values: number[], weight: number, leastWidth: number): Histogram {
  if (values.length === 0) return { width: leastWidth, first: 0, counts: [] }
  const min = values.reduce((a, b) => Math.min(a, b))
  const max = values.reduce((a, b) => Math.max(a, b))
  const width = widthFor(min, max, leastWidth)
  const first = Math.floor(min / width)
  const counts = Array.from({ length: Math.floor(max / width) - first + 1 }, () => 0)
  for (const value of values) counts[Math.floor(value / width) - first] += weight
  return { width, first, counts }
}

/** The same histograms over one set of bins, to be drawn over each other. */
export function aligned(histograms: Histogram[]): Histogram[] {
  const filled = histograms.filter(({ counts }) => counts.length > 0)
  if (filled.length === 0) return histograms
  const min = Math.min(...filled.map(({ first, width }) => first * width))
  const max = Math.max(...filled.map(({ first, width, counts }) => (first + counts.length - 1) * width))
  const width = widthFor(min, max, Math.max(...filled.map((own) => own.width)))
  const first = Math.floor(min / width)
  return histograms.map((own) => {
    const counts = Array.from({ length: Math.floor(max / width) - first + 1 }, () => 0)
    own.counts.forEach((count, bin) => (counts[Math.floor(((own.first + bin) * own.width) / width) - first] += count))
    return { width, first, counts }
  })
}

export function mergeHistograms(a: Histogram, b: Histogram): Histogram {
  const [ours, theirs] = aligned([a, b])
  return { ...ours, counts: ours.counts.map((count, bin) => count + theirs.counts[bin]) }
}

/** How many histograms a column of such rows gets. */
export function histogramCount(channels: number): number {
  return channels <= MOST_CHANNELS ? channels : 1
}

/** One histogram for each of `count` channels. Rows that have another number of them count for each. */
export function sampleHistograms(runs: TensorRun[], count: number): Histogram[] {
  const total = runs.reduce((sum, run) => sum + run.count * elementCount(run.shape), 0)
  const share = Math.min(1, SAMPLES / total)
  const values = Array.from({ length: count }, (): number[] => [])
  for (const run of runs) {
    const length = run.count * elementCount(run.shape)
    const read = numberReader(run.dtype, run.bytes)
    const dim = physicalChannelDim(run)
    const inner = dim !== null && run.shape[dim] === count ? elementCount(run.shape.slice(dim + 1)) : 0
    for (let sample = 0; sample < length * share; sample++) {
      const at = share < 1 ? scatter(sample, length) : sample
      const value = read(at)
      if (!Number.isFinite(value) || run.valid?.[at] === 0) continue
      if (inner > 0) values[Math.floor(at / inner) % count].push(value)
      else for (const own of values) own.push(value)
    }
  }
  const areWhole = runs.every(({ dtype }) => DTYPES[dtype].kind !== 'float')
  return values.map((own) => histogramOf(own, 1 / share, areWhole ? 1 : 2 ** -1000))
}
