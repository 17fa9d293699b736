import type { Frame } from './frame.ts'

const LONGEST_SIDE = 64

/** Height × width × 1 or 3 channels. Pictures of other sizes are stretched to fit. */
export interface MeanPicture {
  shape: [number, number, number]
  values: Float32Array
  /** How many pictures went into it. */
  rows: number
}

export function meanPictureShape({ height, width, channels }: Frame): MeanPicture['shape'] {
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(height, width))
  return [Math.ceil(height * shrink), Math.ceil(width * shrink), channels >= 3 ? 3 : 1]
}

/** Pictures with NaN or infinity in a pixel that is looked at are left out. */
export function meanPictureOf(frames: Frame[], shape: MeanPicture['shape']): MeanPicture {
  const [height, width, channels] = shape
  const one = new Float64Array(height * width * channels)
  const sums = new Float64Array(one.length)
  let rows = 0
  for (const frame of frames) {
    const { read, down, across } = frame
    const deep = frame.channels >= channels ? frame.deep : 0
    let total = 0
    for (let y = 0, at = 0; y < height; y++) {
      const line = frame.start + Math.floor(((y + 0.5) * frame.height) / height) * down
      for (let x = 0; x < width; x++) {
        const pixel = line + Math.floor(((x + 0.5) * frame.width) / width) * across
        for (let channel = 0; channel < channels; channel++) total += one[at++] = read(pixel + channel * deep)
      }
    }
    if (!Number.isFinite(total)) continue
    for (let at = 0; at < one.length; at++) sums[at] += one[at]
    rows++
  }
  return { shape, values: Float32Array.from(sums, (sum) => sum / Math.max(1, rows)), rows }
}

export function mergeMeanPictures(a: MeanPicture, b: MeanPicture): MeanPicture {
  const rows = a.rows + b.rows
  const share = b.rows / Math.max(1, rows)
  return { shape: a.shape, values: a.values.map((value, at) => value + share * (b.values[at] - value)), rows }
}
