import { DTYPES } from '../tensor/dtype.ts'
import { slice } from '../tensor/view.ts'
import type { Range } from './look.ts'
import { widened } from './range.ts'
import { histogram, sample, type Summary } from './statistics.ts'
import type { Values } from './values.ts'

export interface Distribution {
  domain: Range
  /** A histogram over `domain` for each channel asked for, or one of the whole row. */
  counts: number[][]
  /** The values, where they are a few integers, as in a mask. */
  labels: number[] | null
}

const BINS = 128
const SAMPLE = 2 ** 16
const MAX_LABELS = 32

export function distributionOf(
  values: Values,
  summary: Summary,
  noData: number,
  colour: number,
  channels: number[],
): Distribution {
  const { view } = values
  const parts = channels.length > 0 ? channels.map((channel) => slice(view, colour, channel, 1, 1)) : [view]
  const samples = parts.map((part) => sample({ ...values, view: part }, noData, SAMPLE))
  const domain: Range = view.dtype === 'uint8' ? [0, 255] : widened(summary.min, summary.max)
  // Bins that held unequal numbers of integers would draw a comb.
  const integers = DTYPES[view.dtype].kind === 'float' ? Infinity : domain[1] - domain[0] + 1
  const perBin = Math.ceil(integers / BINS)
  const bins = integers < BINS * 16 ? Math.ceil(integers / perBin) : BINS
  const high = integers < BINS * 16 ? domain[0] + bins * perBin : domain[1]
  return {
    domain,
    counts: samples.map((part) => histogram(part, domain[0], high, bins)),
    labels: samples.length === 1 ? labelsIn(samples[0]) : null,
  }
}

function labelsIn(values: Float64Array): number[] | null {
  const seen = new Set<number>()
  for (const value of values) if (!Number.isInteger(value) || seen.add(value).size > MAX_LABELS) return null
  return seen.size > 1 && values.length >= seen.size * 8 ? [...seen].sort((a, b) => a - b) : null
}
