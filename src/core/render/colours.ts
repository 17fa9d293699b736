import { hcl, rgb } from 'd3-color'
import {
  interpolateCividis,
  interpolateInferno,
  interpolateMagma,
  interpolateRdBu,
  interpolateViridis,
  schemeObservable10,
} from 'd3-scale-chromatic'
import type { ColourMap } from './look.ts'

/** What is drawn in a colour of its own. No-data is left clear. */
export const MARKS = {
  nan: { label: 'NaN', colour: '#ff00ff' },
  infinity: { label: '+∞', colour: '#ff9500' },
  minusInfinity: { label: '−∞', colour: '#00e676' },
  null: { label: 'Null', colour: '#00e5ff' },
  above: { label: 'Above range', colour: '#ff3030' },
  below: { label: 'Below range', colour: '#2f6bff' },
  noData: { label: 'No data', colour: 'transparent' },
} as const

export type Mark = keyof typeof MARKS

/** Of a value that is not finite. `valid` is its byte of the row's validity, if the row has any. */
export function markOf(value: number, valid: number | undefined): Mark {
  if (valid === 0) return 'null'
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'infinity' : 'minusInfinity'
}

/** A CSS colour as one little-endian RGBA pixel. */
export function pixelOf(colour: string): number {
  const { r, g, b, opacity } = rgb(colour).clamp()
  return r | (g << 8) | (b << 16) | ((opacity * 255) << 24)
}

const LABEL_COLOURS = 256
const GOLDEN_ANGLE = 137.508

/** Label 0 is the background. Beyond a designed palette, each hue is as far as can be from those before it. */
export function labelColour(label: number): string {
  if (label === 0) return '#000000'
  return schemeObservable10[label - 1] ?? hcl((label * GOLDEN_ANGLE) % 360, 55, 45 + (label % 3) * 18).formatHex()
}

/** The colour at `t`, from 0 to 1. */
export const RAMPS: Record<ColourMap, (t: number) => string> = {
  grey: (t) => rgb(t * 255, t * 255, t * 255).formatHex(),
  viridis: interpolateViridis,
  magma: interpolateMagma,
  inferno: interpolateInferno,
  cividis: interpolateCividis,
  diverging: (t) => interpolateRdBu(1 - t),
  labels: (t) => labelColour(Math.round(t * (LABEL_COLOURS - 1))),
}

const tables: Partial<Record<ColourMap, Int32Array>> = {}

/** A map's 256 pixels. */
export function colourTable(map: ColourMap): Int32Array {
  return (tables[map] ??= Int32Array.from({ length: 256 }, (_, level) => pixelOf(RAMPS[map](level / 255))))
}

/** A label's place in the table. Only 0 gets the background's; -1 and 255, the usual "ignore", share the last. */
export function labelLevel(value: number): number {
  const [label, cycle] = [Math.round(value), LABEL_COLOURS - 1]
  return label === 0 ? 0 : 1 + ((((label > 0 ? label - 1 : label) % cycle) + cycle) % cycle)
}

/** Where class 0 is a class like any other, it borrows the colour of a label that is hardly ever used. */
const STAND_IN_FOR_ZERO = 251

/** The label whose colour a class has, in a mask and on a box alike. */
export function labelOfClass(number: number): number {
  return number === 0 ? STAND_IN_FOR_ZERO : number
}

export function classColour(number: number): string {
  return labelColour(labelLevel(labelOfClass(number)))
}

/** Black or white, whichever can be read on this colour. */
export function inkOn(red: number, green: number, blue: number): string {
  return 0.299 * red + 0.587 * green + 0.114 * blue > 128 ? '#000' : '#fff'
}
