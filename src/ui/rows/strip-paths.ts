import { max, min } from 'd3-array'
import { type Range, shareOf } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Step } from '../../jobs/overview/strip.ts'

/** SVG paths, one unit wide for each step and one unit high. */
export interface StripPaths {
  range: Range
  extremes: string
  deviation: string
  mean: string
  nan: string
  read: string
}

export function stripPaths(steps: Step[]): StripPaths {
  const range = widened(min(steps, (step) => step.min) ?? 0, max(steps, (step) => step.max) ?? 1)
  const y = (value: number): string => (1 - shareOf(value, range)).toFixed(4)
  const bars = (ends: (step: Step) => [number, number] | false): string =>
    steps
      .map((step, x) => {
        const [low, high] = ends(step) || [NaN, NaN]
        return Number.isNaN(low + high) ? '' : `M${x} ${y(low)}h1V${y(high)}h-1Z`
      })
      .join('')
  return {
    range,
    extremes: bars((step) => [step.min, step.max]),
    deviation: bars((step) => [
      Math.max(step.min, step.lowestMean - step.std),
      Math.min(step.max, step.highestMean + step.std),
    ]),
    mean: bars((step) => [step.lowestMean, step.highestMean]),
    nan: bars((step) => step.nan > 0 && range),
    read: bars((step) => step.rowsRead > 0 && range),
  }
}

export function describeStep({ start, end, rowsRead, min, max, lowestMean, highestMean, std, nan }: Step): string {
  const rows = end - start > 1 ? `Rows ${formatCount(start)} to ${formatCount(end - 1)}` : `Row ${formatCount(start)}`
  if (rowsRead === 0) return `${rows}: not read`
  const between = (low: number, high: number): string =>
    [...new Set([low, high].map((value) => formatFigure(value, std)))].join(' to ')
  const figures = Number.isNaN(min)
    ? ['no values']
    : [between(min, max), `mean ${between(lowestMean, highestMean)}`, `deviation ${formatFigure(std)}`]
  const part = rowsRead < end - start ? `, ${formatCount(rowsRead)} read` : ''
  return `${rows}${part}: ${[...figures, ...(nan > 0 ? [`${formatCount(nan)} NaN`] : [])].join(', ')}`
}
