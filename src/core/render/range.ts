import { extent, quantile } from 'd3-array'
import { CLIP, IMAGENET, type MeanAndDeviation } from '../recipe/scalings.ts'
import { type DType, DTYPES } from '../tensor/dtype.ts'
import { elementCount } from '../tensor/tensor.ts'
import { slice } from '../tensor/view.ts'
import type { Look, Range } from './look.ts'
import { colourModesFor, type Scene } from './scene.ts'
import { sample, type Summary, summaryOf } from './statistics.ts'
import type { Values } from './values.ts'

const NORMALISATIONS = { imagenet: IMAGENET, clip: CLIP }

/** Up to here, reading every element takes less time than a frame. */
const EXACT_ELEMENTS = 2 ** 19
const SAMPLE = 2 ** 14
/** A one-channel picture that stays below this would look black, and is most likely a mask of labels. */
const VISIBLE_LEVEL = 24

export interface Ranges {
  /** The range of the plane through a logical index. */
  of(index: number[]): Range
  /** How far beyond its range, as a share of it, a value must lie to be marked as clipped. */
  slack: number
}

/** `known` gives the extremes of a large row once they have been found; until then a sample stands in. */
export function rangesFor(values: Values, scene: Scene, look: Look, noData: number, known: Summary | null): Ranges {
  const marking = (slack: number): number => (look.markClipped ? slack : Infinity)
  const kind = look.range
  if (kind === 'fixed') return { of: () => look.fixed, slack: marking(0) }
  const normalisation = undoneNormalisation(look, scene)
  // Resampling overshoots a little, which is no fault of the data.
  if (normalisation) return { of: (index) => undone(normalisation, index[scene.colour] ?? 0), slack: marking(0.01) }

  const slack = marking(kind === 'percentile' ? 0 : Infinity)
  const measure = (part: Values, summary: Summary | null, share: number): Range => {
    const limit = Math.ceil(SAMPLE * Math.max(share, 1 / 64))
    if (kind === 'percentile') return percentiles(sample(part, noData, limit), look.percent)
    const { dtype, shape } = part.view
    const mayBeMask = (shape[scene.colour] ?? 1) === 1
    if (kind === 'auto' && !look.perSlice && dtype === 'uint8' && !mayBeMask) return [0, 255]
    summary ??= elementCount(shape) <= EXACT_ELEMENTS * share ? summaryOf(part, noData) : null
    const [min = NaN, max = NaN] = summary ? [summary.min, summary.max] : extent(sample(part, noData, limit))
    if (kind === 'extremes') return widened(min, max)
    if (scene.map === 'diverging' && scene.mode === 'single' && min < 0)
      return widened(Math.min(min, -max), Math.max(max, -min))
    return look.perSlice ? widened(min, max) : automatic(dtype, min, max, scene.mode !== 'single')
  }
  if (!look.perSlice) {
    const range = measure(values, known, 1)
    return { of: () => range, slack }
  }
  const plane = (index: number[]): Values => ({
    ...values,
    view: index.reduce(
      (view, at, dim) => (dim === scene.x || dim === scene.y ? view : slice(view, dim, at, 1, 1)),
      values.view,
    ),
  })
  return { of: (index) => measure(plane(index), null, 1 / scene.tile.count), slack }
}

/** Keeps to the scales that pictures are stored in, so that a dim picture looks dim. */
function automatic(dtype: DType, min: number, max: number, inColour: boolean): Range {
  if (dtype === 'bool') return [0, 1]
  if (dtype === 'uint8') return [0, max > 0 && max < VISIBLE_LEVEL ? max : 255]
  if (DTYPES[dtype].kind === 'float' && min >= 0 && max <= 1 && max - min >= 0.25) return [0, 1]
  if (inColour && min >= 0 && max <= 255 && max - min >= 64) return [0, 255]
  return widened(min, max)
}

function percentiles(values: Float64Array, percent: number): Range {
  return widened(quantile(values, percent / 100) ?? NaN, quantile(values, 1 - percent / 100) ?? NaN)
}

/** A range needs a width, even for one value or none. */
export function widened(min: number, max: number): Range {
  if (min < max) return [min, max]
  return min > 0 ? [0, min] : min < 0 ? [min, 0] : [0, 1]
}

/** The normalisation that a look undoes, with a number for each of the scene's channels; null if it undoes none. */
export function undoneNormalisation(look: Look, { shape, colour }: Scene): MeanAndDeviation | null {
  const kind = look.range
  if (kind !== 'imagenet' && kind !== 'clip' && kind !== 'typed') return null
  const { mean, deviation } = kind === 'typed' ? look : NORMALISATIONS[kind]
  // The well-known numbers are for red, green and blue. A channel keeps its own when it is shown alone.
  const reversed = kind !== 'typed' && look.mode?.startsWith('bgr') && colourModesFor(shape[colour]).includes(look.mode)
  const spread = (list: number[]): number[] =>
    Array.from({ length: shape[colour] || 1 }, (_, at) => list[(reversed && at < 3 ? 2 - at : at) % list.length])
  return { mean: spread(mean), deviation: spread(deviation) }
}

/** The value of white before a normalisation. */
export function whiteOf({ mean, deviation }: MeanAndDeviation): number {
  return [...mean, ...deviation].some((value) => value > 2) ? 255 : 1
}

/** The stored values that were black and white before `(x - mean) / deviation`. */
function undone(normalisation: MeanAndDeviation, channel: number): Range {
  const mean = normalisation.mean[channel]
  const deviation = normalisation.deviation[channel]
  return [-mean / deviation, (whiteOf(normalisation) - mean) / deviation]
}
