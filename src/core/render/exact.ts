import { type DType, exactReader } from '../tensor/dtype.ts'
import { elementOffset } from '../tensor/view.ts'
import type { Range } from './look.ts'
import { indicesAt, type Scene } from './scene.ts'
import type { Values } from './values.ts'

/** The fewest digits that give back the stored value. A 16-bit float is printed as the float32 that equals it. */
export function exactText(dtype: DType, value: number | bigint): string {
  if (dtype === 'bool') return value ? 'true' : 'false'
  if (typeof value === 'bigint' || Number.isNaN(value)) return String(value)
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf'
  if (Object.is(value, -0)) return '-0'
  if (dtype === 'float64' || Number.isSafeInteger(value)) return String(value)
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits))
    if (Math.fround(short) === value) return String(short)
  }
}

/** Gives the exact text of the element at a logical index. */
export function textReader({ view, bytes, valid }: Values): (index: number[]) => string {
  const read = exactReader(view.dtype, bytes)
  return (index) => {
    const element = elementOffset(view, index)
    return valid?.[element] === 0 ? 'null' : exactText(view.dtype, read(element))
  }
}

export interface Box {
  left: number
  top: number
  width: number
  height: number
}

/** The exact texts of a box of pixels, by row, column and channel. */
export function textsIn(values: Values, scene: Scene, { left, top, width, height }: Box): string[][][] {
  const text = textReader(values)
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => indicesAt(scene, left + column, top + row).map(text)),
  )
}

/** For labels with little room: rounded to `digits`, though an integer of modest size stays whole. */
export function shortNumber(value: number, digits = 4): string {
  const size = Math.abs(value)
  if (!Number.isFinite(value) || (Number.isInteger(value) && size < 1e10)) return exactText('float64', value)
  if (size >= 1e6 || size < 1e-3) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e')
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)))
}

/** A float32 is sure of 7 digits, and 17 tell any two doubles apart. */
const DIGITS = { least: 4, float32: 7, most: 17 }

/** As `shortNumber`, with the digits that tell apart the values of a range, however narrow it is. */
export function numberWithin(value: number, [low, high]: Range): string {
  const shared = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low)))
  const digits = low < high ? shared + 2 : DIGITS.float32
  return shortNumber(value, Math.min(DIGITS.most, Math.max(DIGITS.least, digits)))
}
