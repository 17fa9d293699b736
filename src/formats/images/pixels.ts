import { UserError } from '../../core/errors.ts'
import { elementsOf } from '../../core/tensor/dtype.ts'
import { cmykToRgb, rgbToGrey } from './colour-models.ts'
import type { Mode } from './modes.ts'
import type { DecodedImage } from './picture.ts'

const BY_CHANNELS: Mode[] = ['L', 'LA', 'RGB', 'RGBA']
const GREY_MODES: Record<string, Mode> = {
  bool: '1',
  int8: 'L',
  uint16: 'I;16',
  int16: 'I',
  int32: 'I',
  uint32: 'I',
  float32: 'F',
}

/** Channels `first` to `first + count` of interleaved samples. */
function pick(samples: ArrayLike<number>, channels: number, first: number, count: number): Uint8Array {
  const result = new Uint8Array((samples.length / channels) * count)
  for (let from = first, to = 0; to < result.length; from += channels)
    for (let channel = 0; channel < count; channel++) result[to++] = samples[from + channel]
  return result
}

/** Interleaves parts that each have some samples, or one value, for each of `pixels`. */
export function join(pixels: number, ...parts: (Uint8Array | number)[]): Uint8Array {
  const counts = parts.map((part) => (typeof part === 'number' ? 1 : part.length / pixels))
  const channels = counts.reduce((sum, count) => sum + count)
  const result = new Uint8Array(pixels * channels)
  let channel = 0
  for (const [index, part] of parts.entries()) {
    for (let own = 0; own < counts[index]; own++, channel++) {
      for (let at = 0; at < pixels; at++)
        result[at * channels + channel] = typeof part === 'number' ? part : part[at * counts[index] + own]
    }
  }
  return result
}

/** A picture as Pillow holds it once opened, and the parts from which it makes other modes. */
export class Pixels {
  readonly picture: DecodedImage
  readonly mode: Mode
  readonly count: number
  readonly samples: ArrayLike<number>
  readonly isGrey: boolean

  constructor(picture: DecodedImage) {
    const { dtype, channels, colours, bytes } = picture
    // Of 16-bit colour, Pillow keeps the upper byte.
    const isNarrowed = dtype === 'uint16' && channels > 1
    const coloured = colours === 'cmyk' ? 'CMYK' : colours ? 'P' : BY_CHANNELS[channels - 1]
    const mode =
      picture.mode ?? (dtype === 'uint8' || isNarrowed ? coloured : channels === 1 ? GREY_MODES[dtype] : undefined)
    if (!mode || (mode === 'CMYK' && channels !== 4))
      throw new UserError(`The column declares a mode, but Pillow has none for ${channels} channels of ${dtype}`)
    this.picture = picture
    this.mode = mode
    this.count = picture.height * picture.width
    this.isGrey = channels <= 2 && mode !== 'P'
    const stored = dtype === 'uint32' ? 'int32' : mode === 'L' || mode === '1' ? 'uint8' : dtype
    this.samples = isNarrowed ? pick(bytes, 2, 1, 1) : (elementsOf(stored, bytes) as ArrayLike<number>)
  }

  /** Wider samples are clipped, not scaled. */
  grey(): Uint8Array {
    const { samples, mode } = this
    if (!this.isGrey) return rgbToGrey(this.rgb())
    if (mode === 'L' || mode === 'LA') return pick(samples, this.picture.channels, 0, 1)
    return new Uint8Array(this.count).map((_, at) =>
      mode === '1' ? 255 * samples[at] : Math.min(255, Math.max(0, samples[at])),
    )
  }

  rgb(): Uint8Array {
    const { samples, count } = this
    const { colours, channels } = this.picture
    if (colours === 'cmyk') return cmykToRgb(samples as Uint8Array)
    if (typeof colours === 'object')
      return new Uint8Array(3 * count).map((_, at) => colours.palette[3 * samples[Math.floor(at / 3)] + (at % 3)])
    if (!this.isGrey) return pick(samples, channels, 0, 3)
    const grey = this.grey()
    return join(count, grey, grey, grey)
  }

  opacity(): Uint8Array {
    const { samples, mode } = this
    const { colours, channels, clear } = this.picture
    if (mode === 'LA' || mode === 'RGBA') return pick(samples, channels, channels - 1, 1)
    const opaque = new Uint8Array(this.count).fill(255)
    if (typeof colours === 'object') return opaque.map((_, at) => colours.opacities?.[samples[at]] ?? 255)
    if (!clear) return opaque
    // Pillow compares 8-bit values with the lower byte of the key.
    const values = this.isGrey ? this.grey() : samples
    const key = clear.map((value) => (mode === '1' && value ? 255 : value & 255))
    return opaque.map((_, at) => (key.every((value, channel) => value === values[at * channels + channel]) ? 0 : 255))
  }
}
