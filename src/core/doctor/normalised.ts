import { type DType, DTYPES } from '../tensor/dtype.ts'
import type { Finding, Normalisation } from './finding.ts'
import { type SeenPicture, sizeOf } from './picture.ts'
import { scatter, type Signal } from './probe.ts'

interface Scaling extends Normalisation {
  name: string
}

/** As `(value / 255 - mean) / deviation`. */
export const SCALINGS: Scaling[] = [
  { name: 'ImageNet’s', mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
  { name: 'CLIP’s', mean: [0.48145466, 0.4578275, 0.40821073], deviation: [0.26862954, 0.26130258, 0.27577711] },
  { name: 'CIFAR-10’s', mean: [0.4914, 0.4822, 0.4465], deviation: [0.247, 0.2435, 0.2616] },
  { name: 'CIFAR-10’s', mean: [0.4914, 0.4822, 0.4465], deviation: [0.2023, 0.1994, 0.201] },
  { name: 'MNIST’s', mean: [0.1307], deviation: [0.3081] },
  { name: 'the usual', mean: [0.5], deviation: [0.5] },
]

const SAMPLES = 4096

/** Values from all over the rows, channel by channel. */
function sampleChannels(rows: readonly Signal[], picture: SeenPicture): number[][] {
  const { shape, strides, dimNames, offset } = picture
  const channels = sizeOf(picture, 'C') === 3 ? 3 : 1
  const values = Array.from({ length: channels }, (): number[] => [])
  const count = shape.reduce((a, b) => a * b)
  for (let sample = 0; sample < SAMPLES; sample++) {
    let [rest, at, channel] = [scatter(sample, count), offset, 0]
    for (let dim = shape.length - 1; dim >= 0; rest = Math.floor(rest / shape[dim--])) {
      at += (rest % shape[dim]) * strides[dim]
      if (dimNames[dim] === 'C') channel = rest % shape[dim]
    }
    const { read, start } = rows[sample % rows.length]
    if (Number.isFinite(read(start + at))) values[channel % channels].push(read(start + at))
  }
  return values
}

/** The values with a scaling undone, as levels from 0 to 255. A grey picture may have been any one channel. */
function levelsUnder({ mean, deviation }: Scaling, channels: number[][]): number[][] {
  const undo = (values: number[], channel: number): number[] =>
    values.map((value) => (value * deviation[channel % mean.length] + mean[channel % mean.length]) * 255)
  return channels.length > 1 ? [channels.flatMap(undo)] : mean.map((_, channel) => undo(channels[0], channel))
}

const inRange = (levels: number[]): boolean => levels.every((level) => level > -0.6 && level < 255.6)
const areWhole = (levels: number[]): boolean =>
  levels.filter((level) => Math.abs(level - Math.round(level)) < 0.15).length > 0.9 * levels.length
const spanTheRange = (levels: number[]): boolean => Math.min(...levels) < 1 && Math.max(...levels) > 254

export type Scaled = Pick<Finding, 'message' | 'normalisation'>

/** Says how a picture's values were scaled, or null if they are plain brightness. */
export function describeScaling(rows: readonly Signal[], picture: SeenPicture, dtype: DType): Scaled | null {
  if (DTYPES[dtype].kind !== 'float') return null
  const channels = sampleChannels(rows, picture)
  const values = channels.flat()
  const [least, most] = [Math.min(...values), Math.max(...values)]
  if (!(least < -0.05 && least > -6 && most < 12)) return null
  const range = `The values run from about ${least.toFixed(2)} to ${most.toFixed(2)}`
  // Whole levels prove a scaling. Resizing after it blurs them, but black and white still land on its limits.
  for (const proves of [areWhole, spanTheRange]) {
    const fits = (scaling: Scaling): boolean =>
      levelsUnder(scaling, channels).some((all) => inRange(all) && proves(all))
    const known = SCALINGS.find(fits)
    if (!known) continue
    const list = (numbers: number[]): string => numbers.map((number) => Number(number.toFixed(4))).join(', ')
    const { name, mean, deviation } = known
    const message = `${range}, as pixels do once normalised by ${name} mean (${list(mean)}) and deviation (${list(deviation)}).`
    return { message, normalisation: { mean, deviation } }
  }
  return { message: `${range}, so they look normalised, though not by a well-known mean and deviation.` }
}
