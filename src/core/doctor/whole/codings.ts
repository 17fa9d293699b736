import type { Recipe } from '../../recipe/recipe.ts'
import type { DType } from '../../tensor/dtype.ts'
import type { Normalisation } from '../finding.ts'
import { SCALINGS } from '../normalised.ts'
import type { Pixels } from './scanned.ts'

/** A way to store a picture's levels from 0 to 255: as `(level / divisor - mean) / deviation`, channel by channel. */
export interface Coding extends Normalisation {
  /** Goes on from "The values are". */
  name: string
  divisor: number
  isNormalised: boolean
  /** Where this one is a mistake, the one that was meant. */
  meant?: Coding
}

function plain(name: string, divisor: number): Coding {
  return { name, divisor, mean: [0], deviation: [1], isNormalised: false }
}

export const BYTES = plain('from 0 to 255', 1)
export const UNIT = plain('from 0 to 1', 255)
export const TWICE = { ...plain('divided by 255 twice', 255 ** 2), meant: UNIT }

export function reversed<T extends Normalisation>(coding: T): T {
  return { ...coding, mean: coding.mean.toReversed(), deviation: coding.deviation.toReversed() }
}

const NORMALISED = SCALINGS.flatMap(({ name, mean, deviation }): Coding[] => {
  const by = mean[0] === 0.5 ? 'to run from −1 to 1' : `by ${name} mean and deviation`
  const meant = { name: `normalised ${by}`, divisor: 255, mean, deviation, isNormalised: true }
  return [
    meant,
    ...(mean.length > 1 ? [{ ...reversed(meant), name: `${meant.name}, in BGR order` }] : []),
    { ...meant, name: `${meant.name} without being divided by 255`, divisor: 1, meant },
    { ...meant, name: `divided by 255 twice and then ${meant.name}`, divisor: 255 ** 2, meant },
  ]
})

/** The plainest first, since values may fit several. */
export function codingsFor(channels: number): Coding[] {
  return [UNIT, BYTES, TWICE, ...NORMALISED].filter(({ mean }) => mean.length === 1 || mean.length === channels)
}

export function levelOf({ divisor, mean, deviation }: Coding, value: number, channel: number): number {
  return (value * deviation[channel % mean.length] + mean[channel % mean.length]) * divisor
}

export function valueOf({ divisor, mean, deviation }: Coding, level: number, channel: number): number {
  return (level / divisor - mean[channel % mean.length]) / deviation[channel % mean.length]
}

/** In levels: what arithmetic in float32, and constants rounded to four digits, may leave. */
const SLACK = 0.02
const ROUNDING: Partial<Record<DType, number>> = { float16: 2 ** -11, bfloat16: 2 ** -8 }
/** With more slack than this, any value would be near a whole level. */
const MOST_SLACK = 0.2

/** The whole level that a value stands for, or NaN if it lies between two, or outside them all. */
export function wholeLevel(coding: Coding, value: number, channel: number, dtype: DType): number {
  const level = levelOf(coding, value, channel)
  const whole = Math.round(level)
  const rounding = Math.abs(level - levelOf(coding, 0, channel)) * (ROUNDING[dtype] ?? 0)
  const isNear = Math.abs(level - whole) <= Math.min(MOST_SLACK, SLACK + rounding)
  return isNear && whole >= 0 && whole <= 255 ? whole : NaN
}

const PROOF = { values: 1024, share: 0.98, levels: 8 }

/** The coding under which the pixels are whole levels, as they are unless they were resized after the scaling. */
export function provenCoding(pixels: Pixels[], dtype: DType, among?: Coding[]): Coding | null {
  if (pixels.length === 0) return null
  const { channels } = pixels[0]
  const pace = Math.ceil((pixels.length * pixels[0].values.length) / PROOF.values)
  const fitting = (among ?? codingsFor(channels)).filter((coding) => {
    const levels = new Set<number>()
    let seen = 0
    let misses = 0
    for (const [index, { values }] of pixels.entries()) {
      for (let at = index % pace; at < values.length; at += pace, seen++) {
        const level = wholeLevel(coding, values[at], at % channels, dtype)
        if (level >= 0) levels.add(level)
        else if (Number.isFinite(values[at]) && ++misses > (1 - PROOF.share) * PROOF.values) return false
      }
    }
    return levels.size >= PROOF.levels && misses <= (1 - PROOF.share) * seen
  })
  // Bright pictures from −1 to 1 are also whole levels from 0 to 1, but only the odd ones.
  return fitting.find(({ isNormalised }) => isNormalised) ?? fitting.at(0) ?? null
}

export function channelExtremes(pixels: Pixels[]): { min: number; max: number }[] {
  const extremes = Array.from({ length: pixels[0].channels }, () => ({ min: Infinity, max: -Infinity }))
  for (const { values } of pixels) {
    values.forEach((value, at) => {
      const own = extremes[at % extremes.length]
      if (value < own.min) own.min = value
      if (value > own.max) own.max = value
    })
  }
  return extremes
}

const FLOAT32_DIGITS = 6

/** The normalisation under which each channel runs from black to white, if the pixels are then whole levels. */
export function spanningCoding(
  extremes: { min?: number; max?: number }[],
  pixels: Pixels[],
  dtype: DType,
): Coding | null {
  if (pixels.at(0)?.channels !== extremes.length) return null
  const deviation = extremes.map((own) => 1 / (own.max! - own.min!))
  const mean = extremes.map((own, channel) => -own.min! * deviation[channel])
  const short = (figures: number[]): number[] => figures.map((figure) => Number(figure.toPrecision(FLOAT32_DIGITS)))
  const coding = {
    name: 'normalised',
    divisor: 255,
    mean: short(mean),
    deviation: short(deviation),
    isNormalised: true,
  }
  return provenCoding(pixels, dtype, [coding])
}

/** Sharp resampling overshoots black and white by up to about this share of the range. */
export const OVERSHOOT = 0.3
/** In levels: how near to black and white the extremes of many photos come. */
const NEAR_LIMIT = 12

/** The coding whose range colour pictures fill, from each channel's extremes. */
export function likelyCoding(channels: { min: number; max: number }[]): Coding | null {
  const fills = (coding: Coding): boolean => {
    const lows = channels.map(({ min }, channel) => levelOf(coding, min, channel))
    const highs = channels.map(({ max }, channel) => levelOf(coding, max, channel))
    if (coding.isNormalised)
      return [...lows, ...highs.map((high) => high - 255)].every((miss) => Math.abs(miss) < NEAR_LIMIT)
    const highest = Math.max(...highs)
    return Math.min(...lows) > -OVERSHOOT * 255 && highest > 255 / 2 && highest < (1 + OVERSHOOT) * 255
  }
  return codingsFor(channels.length).find(fills) ?? null
}

/** The scale and shift that turn one coding into another. */
export function recoding(from: Coding, to: Coding): Pick<Recipe, 'scale' | 'shift'> {
  const channels = Array.from({ length: Math.max(from.mean.length, to.mean.length) }, (_, channel) => channel)
  const own = (list: number[], channel: number): number => list[channel % list.length]
  const scale = channels.map((c) => (from.divisor / to.divisor) * (own(from.deviation, c) / own(to.deviation, c)))
  const shift = channels.map((c) => Number(valueOf(to, levelOf(from, 0, c), c).toFixed(12)) + 0)
  const shortest = (list: number[]): number[] => (list.every((item) => item === list[0]) ? [list[0]] : list)
  return {
    ...(scale.some((factor) => factor !== 1) && { scale: shortest(scale) }),
    ...(shift.some((step) => step !== 0) && { shift: shortest(shift) }),
  }
}

/** The largest magnitudes that data is commonly scaled to, with the factors between them. */
const STEPS = [
  { low: 1, factor: 255 },
  { low: 1, factor: 32768, isSigned: true },
  { low: 1, factor: 65535 },
  { low: 255, factor: 257 },
]
/** How far the ratio of two groups' typical magnitudes may be from the factor between their scales. */
const RATIO_SLACK = 4

export interface Magnitudes {
  typical: number
  largest: number
}

/** The well-known factor by which the values of `high` exceed those of `low`, if there is one. */
export function knownFactor(low: Magnitudes, high: Magnitudes, isSigned: boolean): number | null {
  const ratio = high.typical / low.typical
  const fits = (step: (typeof STEPS)[number]): boolean =>
    isSigned === Boolean(step.isSigned) &&
    low.largest <= step.low * (1 + OVERSHOOT) &&
    low.largest > step.low / 8 &&
    high.largest <= step.low * step.factor * (1 + OVERSHOOT) &&
    Math.abs(Math.log(ratio / step.factor)) < Math.log(RATIO_SLACK)
  return STEPS.find(fits)?.factor ?? null
}
