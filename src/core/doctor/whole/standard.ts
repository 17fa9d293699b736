import { type Frame, framesOf } from '../../stats/frame.ts'
import { dimKind } from '../../tensor/dim-names.ts'
import type { Tensor } from '../../tensor/tensor.ts'
import { columnFindings } from '../column-findings.ts'
import { scatter } from '../probe.ts'
import type { SampledRow, Survey } from '../survey.ts'
import type { Pixels, Standard } from './scanned.ts'

const MASK_NAME = /mask|(?<![a-z])(seg|semantic|panoptic|trimap)/i
/** These may as well be boxes, heat maps or one-hot classes. */
const TARGET_NAME = /label|(?<![a-z])(annot|gt(?![a-z])|truth|target|instance)/i
const NO_PICTURE_MASK = /attention|attn|token|pad|loss|causal|pixel_mask/i
/** Without other evidence, three channels make a picture only of sides this long. */
const SMALLEST_SIDE = 16
const SAMPLES = 512
/** The share of a mask's pixels that equal their neighbour. Photos stay far below, unless they are mostly background. */
const MASK_FLATNESS = { named: 0.6, unnamed: 0.8 }
/** A grey picture on a plain background is as flat, but has more values. */
const MOST_UNNAMED_LABELS = 32

export function isNamedAsMask(name: string): boolean {
  return (MASK_NAME.test(name) || TARGET_NAME.test(name)) && !NO_PICTURE_MASK.test(name)
}

/** Whether a grid that follows no edge of a picture is still meant to cover it. A coarse one is a grid of patches. */
export function isMeantAsMask(name: string, shape: number[]): boolean {
  return MASK_NAME.test(name) && shape.filter((size) => size >= SMALLEST_SIDE).length >= 2
}

/** `count` pixels, spread evenly from the top down. Each row has places of its own. */
export function samplePixels(frame: Frame, row: number, count: number): Pixels {
  const { read, start, height, width, channels, down, across, deep } = frame
  const values = new Float32Array(count * channels)
  for (let pixel = 0; pixel < count; pixel++) {
    const y = Math.floor((pixel * height + scatter(row, height)) / count)
    const at = start + y * down + scatter(pixel + 31 * row, width) * across
    for (let channel = 0; channel < channels; channel++) values[pixel * channels + channel] = read(at + channel * deep)
  }
  return { row, channels, values }
}

function isMask(name: string, frames: Frame[]): boolean {
  const isNamed = isNamedAsMask(name)
  if (!isNamed && (NO_PICTURE_MASK.test(name) || frames[0].channels > 1)) return false
  let alike = 0
  for (const { read, start, height, width, down, across } of frames) {
    const labels = new Set<number>()
    for (let sample = 0; sample < SAMPLES; sample++) {
      const at = start + Math.floor((sample * height) / SAMPLES) * down + scatter(sample, width - 1) * across
      labels.add(read(at))
      if (read(at) === read(at + across)) alike++
    }
    if (!isNamed && (labels.size > MOST_UNNAMED_LABELS || ![...labels].every(Number.isInteger))) return false
  }
  return alike >= MASK_FLATNESS[isNamed ? 'named' : 'unnamed'] * SAMPLES * frames.length
}

function isDeclaredPicture({ dimNames, shape }: Tensor, { height, width, channels }: Frame): boolean {
  const kinds = dimNames?.map(dimKind) ?? []
  if (kinds.includes('H') && kinds.includes('W')) return true
  return shape.length === 3 && channels === 3 && Math.min(height, width) >= SMALLEST_SIDE
}

export function standardOf(name: string, sample: SampledRow[], survey: Survey | null): Standard {
  // Raw bytes of another type are judged as values only once a recipe reads them so.
  if (!survey || survey.reading.element) return { survey, sort: 'other', reading: {} }
  const [first] = columnFindings(survey, !survey.isUniform)
  const reading = first?.fix ?? first?.example?.recipe ?? {}
  const seen = sample.flatMap(({ tensor }) => {
    const frame = framesOf({ ...tensor, kind: 'tensors', count: 1 }, reading)?.(0)
    return frame && Math.min(frame.height, frame.width) > 1 ? [{ tensor, frame }] : []
  })
  if (seen.length === 0) return { survey, sort: 'other', reading }
  const frames = seen.map(({ frame }) => frame)
  if (isMask(name, frames)) return { survey, sort: 'mask', reading }
  const isPicture = survey.reading.picture || isDeclaredPicture(seen[0].tensor, frames[0])
  return { survey, sort: isPicture ? 'picture' : 'other', reading }
}
