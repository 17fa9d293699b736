// Each takes interleaved 8-bit samples, and rounds as Pillow does.

/** ITU-R 601 luma, in thousandths. */
export function luma(rgb: Uint8Array): Int32Array {
  const result = new Int32Array(rgb.length / 3)
  for (let at = 0; at < result.length; at++)
    result[at] = 299 * rgb[3 * at] + 587 * rgb[3 * at + 1] + 114 * rgb[3 * at + 2]
  return result
}

/** The same weights in 16 bits. */
export function rgbToGrey(rgb: Uint8Array): Uint8Array {
  const grey = new Uint8Array(rgb.length / 3)
  for (let at = 0; at < grey.length; at++)
    grey[at] = (19595 * rgb[3 * at] + 38470 * rgb[3 * at + 1] + 7471 * rgb[3 * at + 2] + 2 ** 15) >> 16
  return grey
}

export function cmykToRgb(cmyk: Uint8Array): Uint8Array {
  const rgb = new Uint8Array((cmyk.length / 4) * 3)
  for (let from = 0, to = 0; from < cmyk.length; from += 4) {
    const white = 255 - cmyk[from + 3]
    for (let ink = 0; ink < 3; ink++) rgb[to++] = white - Math.round((cmyk[from + ink] * white) / 255)
  }
  return rgb
}

/** JFIF's matrix. */
const Y_CB_CR = [
  [0.299, 0.587, 0.114],
  [-0.16874, -0.33126, 0.5],
  [0.5, -0.41869, -0.08131],
]

/** Each term is taken to six binary places. */
export function rgbToYCbCr(rgb: Uint8Array): Uint8Array {
  return rgb.map((_, at) => {
    const channel = at % 3
    let sum = 0
    for (let term = 0; term < 3; term++) sum += Math.trunc(Y_CB_CR[channel][term] * rgb[at - channel + term] * 64 + 0.5)
    return (sum >> 6) + (channel > 0 ? 128 : 0)
  })
}

/** `fround` marks where Pillow holds a float32. */
export function rgbToHsv(rgb: Uint8Array): Uint8Array {
  const { fround } = Math
  const hsv = new Uint8Array(rgb.length)
  for (let at = 0; at < rgb.length; at += 3) {
    const red = rgb[at]
    const green = rgb[at + 1]
    const blue = rgb[at + 2]
    const value = (hsv[at + 2] = Math.max(red, green, blue))
    const chroma = value - Math.min(red, green, blue)
    if (chroma === 0) continue
    const lack = (sample: number): number => fround((value - sample) / chroma)
    const sixths =
      red === value
        ? lack(blue) - lack(green)
        : green === value
          ? 2 + lack(red) - lack(blue)
          : 4 + lack(green) - lack(red)
    hsv[at] = fround((fround(sixths) / 6 + 1) % 1) * 255
    hsv[at + 1] = fround(chroma / value) * 255
  }
  return hsv
}

/** Floyd and Steinberg's error diffusion. `nearest` gives the level that stands for a sample. */
export function dither(
  samples: ArrayLike<number>,
  width: number,
  channels: number,
  nearest: (sample: number) => number,
): Uint8Array {
  const levels = new Uint8Array(samples.length)
  const rowLength = width * channels
  // With a pixel of margin on each side.
  let above = new Int32Array(rowLength + 2 * channels)
  for (let start = 0; start < samples.length; start += rowLength) {
    const errors = new Int32Array(above.length)
    for (let x = 0; x < rowLength; x++) {
      const isLast = x >= rowLength - channels
      let fromAbove = above[x] + 5 * above[x + channels] + 3 * above[x + 2 * channels]
      // In the last column, Pillow hands blue's errors down to all three colours.
      if (isLast && channels === 3)
        fromAbove = x % 3 === 0 ? above[rowLength - 1] + 5 * above[rowLength + 2] : above[rowLength + 2]
      const sample = Math.min(255, Math.max(0, samples[start + x] + Math.trunc((7 * errors[x] + fromAbove) / 16)))
      levels[start + x] = nearest(sample)
      errors[x + channels] = sample - levels[start + x]
    }
    above = errors
  }
  return levels
}

const WEB_STEP = 51
/** Black entries that come before the 6 × 6 × 6 cube. */
const WEB_RESERVED = 10

export const WEB_PALETTE = Uint8Array.from({ length: 3 * (WEB_RESERVED + 216) }, (_, at) => {
  const entry = Math.max(0, Math.floor(at / 3) - WEB_RESERVED)
  return (Math.floor(entry / 6 ** (at % 3)) % 6) * WEB_STEP
})

/** Indices in `WEB_PALETTE`. Pillow looks a colour up by six bits of each sample. */
export function rgbToWeb(rgb: Uint8Array, width: number): Uint8Array {
  const levels = dither(rgb, width, 3, (sample) => WEB_STEP * Math.round((sample & ~3) / WEB_STEP))
  return new Uint8Array(rgb.length / 3).map((_, at) => {
    const entry = (levels[3 * at] + 6 * levels[3 * at + 1] + 36 * levels[3 * at + 2]) / WEB_STEP
    return entry && WEB_RESERVED + entry
  })
}
