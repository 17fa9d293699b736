import { colourTable, labelLevel, type Mark, MARKS, pixelOf } from './colours.ts'
import { type ColourMap, type Range, safeScale } from './look.ts'
import type { Values } from './values.ts'

/** What stays the same across one picture. */
export interface Brush {
  values: Values
  map: ColourMap
  noData: number
  slack: number
  /** Leaves label 0 clear, for a mask that lies over a picture. */
  clearZero: boolean
  /** The four channels are cyan, magenta, yellow and black. */
  inks: boolean
  /** Bit `i` is set once `MARK_NAMES[i]` has been drawn. */
  marks: number
}

/** Pixel `(column, row)` of the patch shows the elements at `bases[channel] + rows[row] + columns[column]`. */
export interface Patch {
  bases: number[]
  ranges: Range[]
  rows: Int32Array
  columns: Int32Array
  /** Where the patch starts in the output, and the output's width. */
  start: number
  pitch: number
}

/** Where a pixel's channels earn several marks, the last of these wins. */
export const MARK_NAMES: Mark[] = ['below', 'above', 'noData', 'minusInfinity', 'infinity', 'nan', 'null']
const [BELOW, ABOVE, NO_DATA, MINUS_INFINITY, INFINITY, NAN, NULL] = MARK_NAMES.map((_, bit) => 1 << bit)
const MARK_PIXELS = Int32Array.from(MARK_NAMES, (mark) => pixelOf(MARKS[mark].colour))
const OPAQUE = 0xff << 24

export function paint(brush: Brush, patch: Patch, out: Int32Array): void {
  const { values, noData } = brush
  const unscaled = patch.ranges.every(([low, high]) => low === 0 && high === 255)
  const plain = values.view.dtype === 'uint8' && unscaled && !values.valid && Number.isNaN(noData)
  if (plain && patch.bases.length === 3) copyColours(values.bytes, patch, out)
  else paintScaled(brush, patch, out)
}

/** The commonest case, and the one that must keep up with scrubbing: the bytes are the colours. */
function copyColours(bytes: Uint8Array, { bases, rows, columns, start, pitch }: Patch, out: Int32Array): void {
  const [red, green, blue] = bases
  for (let row = 0; row < rows.length; row++) {
    const first = start + row * pitch
    for (let i = 0; i < columns.length; i++) {
      const at = rows[row] + columns[i]
      out[first + i] = bytes[red + at] | (bytes[green + at] << 8) | (bytes[blue + at] << 16) | OPAQUE
    }
  }
}

function paintScaled(brush: Brush, { bases, ranges, rows, columns, start, pitch }: Patch, out: Int32Array): void {
  const { read, valid } = brush.values
  const width = columns.length
  const [line, marks] = [new Float64Array(width), new Uint8Array(width)]
  const table = bases.length === 1 ? colourTable(brush.map) : null
  const labels = table !== null && brush.map === 'labels'
  for (let row = 0; row < rows.length; row++) {
    const pixels = out.subarray(start + row * pitch, start + row * pitch + width)
    pixels.fill(bases.length === 3 ? OPAQUE : 0)
    marks.fill(0)
    for (let channel = 0; channel < bases.length; channel++) {
      const base = bases[channel] + rows[row]
      read(base, columns, line)
      if (labels) addLabels(brush, line, pixels, marks)
      else addLevels(brush, line, ranges[channel], channel * 8, pixels, marks)
      if (valid) for (let i = 0; i < width; i++) if (valid[base + columns[i]] === 0) marks[i] |= NULL
    }
    for (let i = 0; i < width; i++) {
      if (marks[i] !== 0) {
        const bit = 31 - Math.clz32(marks[i])
        pixels[i] = MARK_PIXELS[bit]
        brush.marks |= 1 << bit
      } else if (table) pixels[i] = brush.clearZero && labels && pixels[i] === 0 ? 0 : table[pixels[i]]
      else if (brush.inks) pixels[i] = printed(pixels[i])
    }
  }
}

/** What four inks leave of white, as Pillow converts them. */
function printed(inks: number): number {
  const white = 255 - (inks >>> 24)
  const level = (shift: number): number => (white - Math.round((((inks >> shift) & 255) * white) / 255)) << shift
  return level(0) | level(8) | level(16) | OPAQUE
}

function specialMark(value: number, noData: number): number {
  if (value === noData) return NO_DATA
  return value === Infinity ? INFINITY : value === -Infinity ? MINUS_INFINITY : Number.isNaN(value) ? NAN : 0
}

function addLabels({ noData }: Brush, line: Float64Array, pixels: Int32Array, marks: Uint8Array): void {
  for (let i = 0; i < line.length; i++) {
    marks[i] = specialMark(line[i], noData)
    pixels[i] = labelLevel(line[i])
  }
}

/** Scales a line to levels from 0 to 255, and puts them into one byte of each pixel. */
function addLevels(
  brush: Brush,
  line: Float64Array,
  [low, high]: Range,
  shift: number,
  pixels: Int32Array,
  marks: Uint8Array,
): void {
  const { noData, slack } = brush
  const scale = safeScale([low, high])
  const [origin, width] = [low * scale, high * scale - low * scale]
  for (let i = 0; i < line.length; i++) {
    const value = line[i]
    const t = (value * scale - origin) / width
    if (t >= 0 && t <= 1 && value !== noData) pixels[i] |= (t * 255 + 0.5) << shift
    else {
      marks[i] |= specialMark(value, noData) || (t < -slack ? BELOW : t > 1 + slack ? ABOVE : 0)
      if (t > 1) pixels[i] |= 255 << shift
    }
  }
}
