// The values of Pillow's `Image.convert`, which `datasets` calls for an `Image(mode=…)`.
import { UserError } from '../../core/errors.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { Colours } from '../../core/tensor/tensor.ts'
import { dither, luma, rgbToHsv, rgbToWeb, rgbToYCbCr, WEB_PALETTE } from './colour-models.ts'
import { type Mode, MODES } from './modes.ts'
import { checkGeometry, type DecodedImage } from './picture.ts'
import { join, Pixels } from './pixels.ts'

const isWide = ({ mode }: Pixels): boolean => mode === 'I' || mode === 'F' || mode.startsWith('I;16')

function bilevel(pixels: Pixels): Uint8Array {
  if (pixels.mode === 'P') return Uint8Array.from(luma(pixels.rgb()), (level) => Number(level >= 128_000))
  const grey = pixels.isGrey ? pixels.grey() : luma(pixels.rgb()).map((level) => level / 1000)
  return dither(grey, pixels.picture.width, 1, (level) => (level > 128 ? 255 : 0)).map((level) => level & 1)
}

function floats(pixels: Pixels): Uint8Array {
  if (pixels.isGrey) return bytesOf(Float32Array.from(isWide(pixels) ? pixels.samples : pixels.grey()))
  return bytesOf(Float32Array.from(luma(pixels.rgb()), (level) => level / 1000))
}

/** Pillow goes by way of 8 bits, unless `isDirect`. */
function sixteenBits(pixels: Pixels, isDirect = pixels.mode === 'I'): Uint8Array {
  return bytesOf(
    Uint16Array.from(isDirect ? pixels.samples : pixels.grey(), (level) => Math.min(65535, Math.max(0, level))),
  )
}

function indices(pixels: Pixels): Uint8Array {
  if (pixels.mode === 'P') return pixels.picture.bytes
  return pixels.isGrey ? pixels.grey() : rgbToWeb(pixels.rgb(), pixels.picture.width)
}

function premultiplied(samples: Uint8Array, opacity: Uint8Array): Uint8Array {
  const channels = samples.length / opacity.length
  const scaled = samples.map((sample, at) => Math.round((sample * opacity[Math.floor(at / channels)]) / 255))
  return join(opacity.length, scaled, opacity)
}

function greyWithOpacity(pixels: Pixels): Uint8Array {
  const opacity = pixels.opacity()
  const { clear } = pixels.picture
  // Under a transparent colour, Pillow leaves its red.
  const grey = clear?.length === 3 ? pixels.grey().map((level, at) => (opacity[at] ? level : clear[0])) : pixels.grey()
  return join(pixels.count, grey, opacity)
}

const invert = (samples: Uint8Array): Uint8Array => samples.map((sample) => 255 - sample)

const CONVERTERS: Record<Exclude<Mode, 'LAB'>, (pixels: Pixels) => Uint8Array> = {
  '1': bilevel,
  L: (pixels) => pixels.grey(),
  P: indices,
  I: (pixels) => bytesOf(Int32Array.from(isWide(pixels) ? pixels.samples : pixels.grey())),
  F: floats,
  'I;16': sixteenBits,
  'I;16L': sixteenBits,
  'I;16B': sixteenBits,
  'I;16N': (pixels) => sixteenBits(pixels, false),
  LA: greyWithOpacity,
  La: (pixels) =>
    pixels.mode === 'RGBA' ? join(pixels.count, pixels.grey(), 255) : premultiplied(pixels.grey(), pixels.opacity()),
  PA: (pixels) => join(pixels.count, indices(pixels), pixels.mode === 'P' ? pixels.opacity() : 255),
  RGB: (pixels) => pixels.rgb(),
  YCbCr: (pixels) => (pixels.isGrey ? join(pixels.count, pixels.grey(), 128, 128) : rgbToYCbCr(pixels.rgb())),
  HSV: (pixels) => rgbToHsv(pixels.rgb()),
  RGBA: (pixels) => join(pixels.count, pixels.rgb(), pixels.opacity()),
  RGBa: (pixels) => premultiplied(pixels.rgb(), pixels.opacity()),
  RGBX: (pixels) => join(pixels.count, pixels.rgb(), pixels.mode === 'LA' ? pixels.opacity() : 255),
  CMYK: (pixels) =>
    pixels.isGrey ? join(pixels.count, 0, 0, 0, invert(pixels.grey())) : join(pixels.count, invert(pixels.rgb()), 0),
}

function coloursIn(mode: Mode, { isGrey }: Pixels): Colours | undefined {
  if (mode === 'CMYK') return 'cmyk'
  return mode === 'P' && !isGrey ? { palette: WEB_PALETTE } : undefined
}

export function convertMode(picture: DecodedImage, mode: Mode): DecodedImage {
  const pixels = new Pixels(picture)
  const [dtype, channels] = MODES[mode]
  if (pixels.mode === mode && picture.dtype === dtype) return picture
  // These go through LittleCMS, or a palette that is fitted to the picture.
  if (mode === 'LAB' || pixels.mode === 'LAB' || (pixels.mode === 'RGBA' && mode.startsWith('P'))) {
    throw new UserError(
      `The column declares mode ${mode}, and Pillow's values for that from ${pixels.mode} cannot be reproduced. Cast the column to an Image with no mode`,
    )
  }
  const converted = { ...picture, dtype, channels, colours: coloursIn(mode, pixels) }
  checkGeometry(mode, converted)
  const isKept = pixels.mode === mode && mode === 'CMYK'
  return { ...converted, bytes: isKept ? (pixels.samples as Uint8Array) : CONVERTERS[mode](pixels) }
}
