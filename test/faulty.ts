// Small data sets with one kind of fault each, and the values that they should hold.
import { paint, random, scene } from './scenes.ts'
import { arrowFile } from './tensor-files.ts'

export const SIDE = 32
const HWC = [SIDE, SIDE, 3]
const ROWS = 48
const ODD = [3, 17, 18, 40]

type Rows = number[][]

const rowsOf = <Row>(count: number, row: (at: number) => Row) => Array.from({ length: count }, (_, at) => row(at))
const photos = (count: number, seed = 0, names = 'HWC'): Rows =>
  rowsOf(count, (row) => paint(scene(seed + row, SIDE, SIDE), names, names === 'HWC' ? HWC : [3, SIDE, SIDE]))
const unit = (rows: Rows) => rows.map((row) => row.map((value) => value / 255))
const mixed = (clean: Rows, faulty: Rows) => clean.map((row, at) => (ODD.includes(at) ? faulty[at] : row))
const floats = (rows: Rows, shape = HWC, names = 'HWC') => ({ values: Float32Array.from(rows.flat()), shape, names })
const bytes = (rows: Rows, shape = HWC, names = 'HWC') => ({ values: Uint8Array.from(rows.flat()), shape, names })

/** A bright triangle on a dim photo, with its mask. */
function segmented(row: number) {
  const next = random(1000 + row)
  const left = 2 + Math.floor(next() * 6)
  const top = 2 + Math.floor(next() * 6)
  const length = 14 + next() * 8
  const inside = (y: number, x: number) => Number(y >= top && x >= left && 0.8 * (y - top) + x - left < length)
  const back = scene(row, SIDE, SIDE)
  return {
    image: paint((y, x, channel) => Math.round(back(y, x, channel) / 3) + 150 * inside(y, x), 'HWC', HWC),
    mask: paint(inside, 'HW', [SIDE, SIDE]),
    flipped: paint((y, x) => inside(y, SIDE - 1 - x), 'HW', [SIDE, SIDE]),
  }
}

export interface Faulty {
  files: Record<string, Uint8Array>
  column: string
  /** By file. */
  clean: Record<string, Rows>
}

const oneFile = (columns, column: string, clean: Rows): Faulty => ({
  files: { 'data.arrow': arrowFile(columns) },
  column,
  clean: { 'data.arrow': clean },
})

function splits(train, validation, clean: Rows[]): Faulty {
  return {
    files: { 'train.arrow': arrowFile({ image: train }), 'validation.arrow': arrowFile({ image: validation }) },
    column: 'image',
    clean: { 'train.arrow': clean[0], 'validation.arrow': clean[1] },
  }
}

export const FAULTY: Record<string, () => Faulty> = {
  'rows on another scale'() {
    const pixels = photos(ROWS)
    return oneFile({ image: floats(mixed(unit(pixels), pixels)) }, 'image', unit(pixels))
  },
  'rows in another layout'() {
    const clean = photos(ROWS)
    return oneFile({ image: bytes(mixed(clean, photos(ROWS, 0, 'CHW'))) }, 'image', clean)
  },
  'some masks flipped'() {
    const rows = rowsOf(ROWS, segmented)
    const [images, masks, flipped] = ['image', 'mask', 'flipped'].map((part) => rows.map((row) => row[part]))
    return oneFile({ image: bytes(images), mask: bytes(mixed(masks, flipped), [SIDE, SIDE], 'HW') }, 'mask', masks)
  },
  'a split with channels first'() {
    const train = unit(photos(ROWS))
    const validation = floats(unit(photos(24, 100, 'CHW')), [3, SIDE, SIDE], 'CHW')
    return splits(floats(train), validation, [train, unit(photos(24, 100))])
  },
  'both splits divided twice'() {
    const clean = [unit(photos(ROWS)), unit(photos(24, 100))]
    return splits(floats(unit(clean[0])), floats(unit(clean[1])), clean)
  },
}

/** Row 3 is on another scale, row 9 holds a NaN, and every six rows are an episode. */
export function withNaN() {
  const pixels = photos(ROWS)
  const clean = unit(pixels)
  const faulty = clean.with(3, pixels[3]).with(9, clean[9].with(5, NaN))
  const episodes = { values: Int32Array.from(rowsOf(ROWS, (row) => Math.floor(row / 6))) }
  return oneFile({ image: floats(faulty), episode_index: episodes }, 'image', clean)
}

/** Two training shards in episodes of 50 rows. Validation runs to 255, as does one row that a sample passes over. */
export function shardedSplits() {
  const pixels = photos(300)
  const train = unit(pixels)
  const oddRow = 35
  const file = (rows: Rows, first: number) =>
    arrowFile({
      image: floats(rows),
      episode_index: { values: Int32Array.from(rows, (_, row) => Math.floor((first + row) / 50)) },
    })
  const files = {
    'train-0.arrow': file(train.with(oddRow, pixels[oddRow]).slice(0, 150), 0),
    'train-1.arrow': file(train.slice(150), 150),
    'validation.arrow': file(photos(24, 300), 0),
  }
  return { files, train, oddRow }
}

/** The rows that differ by more than float32's rounding. */
export function wrongRows(rows: Rows, clean: Rows) {
  const isRight = (row: number[], at: number) =>
    row.length === rows[at]?.length && row.every((value, place) => Math.abs(value - rows[at][place]) < 1e-6)
  return rowsOf(Math.max(rows.length, clean.length), (at) => at).filter((at) => !clean[at] || !isRight(clean[at], at))
}
