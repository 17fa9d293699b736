import type { Frame } from '../../stats/frame.ts'

/** What brings a mask onto its picture: flips along its own height and width, and then perhaps a transposition. */
export interface Turn {
  flipsY: boolean
  flipsX: boolean
  transposes: boolean
}

/** All eight, of which the first leaves the mask as it is. */
export const TURNS: Turn[] = Array.from({ length: 8 }, (_, bits) => ({
  flipsY: Boolean(bits & 1),
  flipsX: Boolean(bits & 2),
  transposes: Boolean(bits & 4),
}))

/** How a mask's size stands to its picture's. */
export const SIZES = { unknown: 0, same: 1, transposed: 2, other: 3 } as const

/** For each row: a fit for each turn, the number of outline points that they rest on, and one of `SIZES`. */
export const OUTLINE_LENGTH = TURNS.length + 2

/** An outline is sought on so many lines each way. Most masks pass the first look, which is the cheaper. */
const LOOKS = [
  { mostLines: 32, mostPoints: 128 },
  { mostLines: 96, mostPoints: 512 },
]
/** A mask passes a look if it fits better as stored than under any turn by this much: twice the deviation of chance. */
const CLEAR_FIT = 0.064
const MOST_CHANNELS = 32
/** A drawn outline is about a pixel off for each so many of the picture's side. */
const SIDE_PER_PIXEL = 96

/** A place where the label changes, in shares of the height and width, and whether it does so from line to line. */
interface Point {
  y: number
  x: number
  isDown: boolean
}

function outlineOf(mask: Frame, { mostLines, mostPoints }: (typeof LOOKS)[number]): Point[] {
  const { read, start, height, width, channels, down, across, deep } = mask
  const points: Point[] = []
  const depth = Math.min(channels, MOST_CHANNELS)
  for (const isDown of [false, true]) {
    const length = isDown ? height : width
    const breadth = isDown ? width : height
    const step = isDown ? down : across
    const lines = Math.min(mostLines, breadth)
    for (let line = 0; line < lines; line++) {
      const place = Math.floor(((line + 0.5) * breadth) / lines)
      for (let channel = 0; channel < depth; channel++) {
        let at = start + place * (isDown ? across : down) + channel * deep
        for (let index = 1, label = read(at); index < length; index++) {
          const next = read((at += step))
          if (next === label) continue
          label = next
          const along = index / length
          const aside = (place + 0.5) / breadth
          points.push(isDown ? { y: along, x: aside, isDown } : { y: aside, x: along, isDown })
        }
      }
    }
  }
  const count = Math.min(mostPoints, points.length)
  return Array.from({ length: count }, (_, index) => points[Math.floor((index * points.length) / count)])
}

/**
 * How much of the picture's change near an outline lies right on it: about a half by chance, however textured the
 * picture, and towards 1 where the outline follows edges.
 */
function fitOf(picture: Frame, points: Point[], { flipsY, flipsX, transposes }: Turn, floor: number): number {
  const { read, start, height, width, down, across, deep } = picture
  const channels = Math.min(3, picture.channels)
  const reach = Math.max(1, Math.round(Math.sqrt(height * width) / SIDE_PER_PIXEL))
  const span = 2 * reach + 1
  let total = 0
  for (const point of points) {
    const y = flipsY ? 1 - point.y : point.y
    const x = flipsX ? 1 - point.x : point.x
    const isDown = point.isDown !== transposes
    const length = isDown ? height : width
    const step = isDown ? down : across
    const line = start + Math.floor((point.isDown ? x : y) * (isDown ? width : height)) * (isDown ? across : down)
    const after = Math.round((point.isDown ? y : x) * length) + reach
    const first = line + Math.max(0, after - 2 * span) * step
    const second = line + Math.max(0, after - span) * step
    const third = line + Math.min(length - 1, after) * step
    const fourth = line + Math.min(length - 1, after + span) * step
    let on = floor
    let beside = floor
    for (let channel = 0, offset = 0; channel < channels; channel++, offset += deep) {
      const near = read(second + offset)
      const far = read(third + offset)
      on += Math.abs(far - near)
      beside += (Math.abs(near - read(first + offset)) + Math.abs(read(fourth + offset) - far)) / 2
    }
    total += on / (on + beside)
  }
  return total / points.length
}

/** As a share of the picture's deviation: less change than this is none. */
const FAINTEST_EDGE = 0.03

/** Fills one row's `OUTLINE_LENGTH` numbers. A turn that would not give the picture's proportions gets NaN. */
export function measureOutline(picture: Frame, mask: Frame, deviation: number, into: Float32Array): void {
  const isSame = mask.height === picture.height && mask.width === picture.width
  const isTransposed = mask.height === picture.width && mask.width === picture.height
  const mayFit = ({ transposes }: Turn): boolean => (transposes ? isTransposed : isSame || !isTransposed)
  for (const look of LOOKS) {
    const points = deviation > 0 ? outlineOf(mask, look) : []
    const fits = TURNS.map((turn) => (mayFit(turn) ? fitOf(picture, points, turn, FAINTEST_EDGE * deviation) : NaN))
    into.set([...fits, points.length, isSame ? SIZES.same : isTransposed ? SIZES.transposed : SIZES.other])
    if (!fits.slice(1).some((fit) => fit > fits[0] - CLEAR_FIT) && (isSame || !isTransposed)) return
  }
}
