import { UserError } from '../errors.ts'
import { channelCount } from './arithmetic.ts'
import type { Recipe } from './recipe.ts'

/** The value edits of a recipe. */
export type Scaling = Pick<Recipe, 'scale' | 'shift' | 'round' | 'cast'>

/** As `(value - mean) / deviation`, with one number each, or one for each channel. */
export interface MeanAndDeviation {
  mean: number[]
  deviation: number[]
}

/** Both are for values from 0 to 1: torchvision's for its ImageNet models, and OpenAI's for CLIP. */
export const IMAGENET: MeanAndDeviation = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] }
export const CLIP: MeanAndDeviation = {
  mean: [0.48145466, 0.4578275, 0.40821073],
  deviation: [0.26862954, 0.26130258, 0.27577711],
}

/** From 0–255 to 0–1. */
export const TO_UNIT: Scaling = { scale: [1 / 255] }
/** From 0–1 to 0–255, as whole bytes. */
export const TO_BYTES: Scaling = { scale: [255], round: true, cast: 'uint8' }

export function normalising({ mean, deviation }: MeanAndDeviation): Scaling {
  if (deviation.includes(0)) throw new UserError('A deviation of 0 cannot be divided by')
  return { scale: deviation.map((each) => 1 / each), shift: combine(mean, deviation, (m, d) => -m / d + 0) }
}

export function denormalising({ mean, deviation }: MeanAndDeviation): Scaling {
  channelCount(mean, deviation)
  return { scale: deviation, shift: mean }
}

/** What is left of a step and its reverse, in float64. A real edit is never this small. */
const ROUNDING = 1e-12

/**
 * The recipe with one more scaling after its own, as a single scale and shift. Rounding and an integer type come last
 * in a recipe, so they give way to those of the new step.
 */
export function thenScale(recipe: Recipe, next: Scaling): Recipe {
  const { scale = [1], shift = [0], round: _, cast, ...rest } = recipe
  const factor = next.scale ?? [1]
  const product = combine(scale, factor, (a, b) => (Math.abs(a * b - 1) < ROUNDING ? 1 : a * b))
  const sum = combine(
    combine(shift, factor, (a, b) => a * b),
    next.shift ?? [0],
    (a, b) => (Math.abs(a + b) <= ROUNDING * Math.abs(b) ? 0 : a + b),
  )
  const dtype = next.cast ?? (cast?.includes('float') ? cast : undefined)
  return {
    ...rest,
    ...(product.some((value) => value !== 1) && { scale: shortest(product) }),
    ...(sum.some((value) => value !== 0) && { shift: shortest(sum) }),
    ...(next.round && { round: true }),
    ...(dtype && { cast: dtype }),
  }
}

function combine(a: number[], b: number[], join: (a: number, b: number) => number): number[] {
  return Array.from({ length: channelCount(a, b) }, (_, channel) => join(a[channel % a.length], b[channel % b.length]))
}

function shortest(values: number[]): number[] {
  return values.every((value) => value === values[0]) ? [values[0]] : values
}
