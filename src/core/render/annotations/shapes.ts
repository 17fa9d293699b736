import { greatest, max } from 'd3-array'
import { elementCount } from '../../tensor/tensor.ts'
import { classColour } from '../colours.ts'
import type { Box } from '../exact.ts'
import type { BoxFormat, Look, Units } from '../look.ts'
import { spreadOver } from '../statistics.ts'
import type { Values } from '../values.ts'
import type { Shapes } from './annotation.ts'

export interface Size {
  width: number
  height: number
}

/** The class of a pixel, a box or a point. */
export interface ObjectClass {
  /** It gives the colour. For a class that is only a name, it is made from the name. */
  number: number
  text: string
}

/** A row's boxes or points, as the numbers of each. */
export interface Objects {
  numbers: number[][]
  /** One for each, or null where the file has none. */
  classes: (ObjectClass | null)[] | null
}

/** More would only cover the picture. */
export const MOST_NUMBERS = 2 ** 17
/** Shapes without a class borrow this one's yellow, which shows on most photos. */
const NO_CLASS = 2
/** Labelling tools let a box stand out by a pixel or so. As a share of the picture. */
const OVERHANG = 0.02

/** Fractions may stand out too, while pixels that all stay below this would be no use. */
const LARGEST_FRACTION = 2
/** Among equals the first wins: sizes seldom pass for far corners, fractions are mostly YOLO's, and pixels COCO's. */
const FORMAT_ORDER: Record<Units, BoxFormat[]> = {
  fractions: ['xyxy', 'centred', 'xywh'],
  pixels: ['xyxy', 'xywh', 'centred'],
}

const CORNERS: Record<BoxFormat, (numbers: number[]) => Box> = {
  xyxy: ([left, top, right, bottom]) => ({ left, top, width: right - left, height: bottom - top }),
  xywh: ([left, top, width, height]) => ({ left, top, width, height }),
  centred: ([x, y, width, height]) => ({ left: x - width / 2, top: y - height / 2, width, height }),
}

/** A row's values in logical order, `width` at a time. Null where they do not divide so, or are too many. */
export function numbersOf({ view, read }: Values, width: number): number[][] | null {
  const count = elementCount(view.shape)
  if (count > MOST_NUMBERS || (count > 0 && (view.shape.at(-1) ?? 1) % width !== 0)) return null
  const values = new Float64Array(count)
  read(0, spreadOver(view, count), values)
  return Array.from({ length: count / width }, (_, at) => [...values.subarray(at * width, (at + 1) * width)])
}

/** Where a box or point lies, from 0 to 1 across and down its picture. Null for padding, and for a point with no label. */
function placeShape(numbers: number[], { kind, format, units }: Shapes, picture: Size): Box | null {
  const isPadding = kind === 'boxes' ? numbers.every((value) => value <= 0) : numbers[2] === 0
  if (isPadding || !numbers.every(Number.isFinite)) return null
  const box = kind === 'boxes' ? CORNERS[format](numbers) : { left: numbers[0], top: numbers[1], width: 0, height: 0 }
  if (units === 'fractions') return box
  const { width, height } = picture
  return { left: box.left / width, top: box.top / height, width: box.width / width, height: box.height / height }
}

export interface PlacedShape {
  /** From 0 to 1 across and down the picture. A point has no size. */
  box: Box
  colour: string
  text: string | null
}

/** The shapes to draw, without those of hidden classes. The look's format and units come before the judged ones. */
export function placeShapes({ numbers, classes }: Objects, shapes: Shapes, look: Look, picture: Size): PlacedShape[] {
  const reading = { ...shapes, format: look.boxFormat ?? shapes.format, units: look.units ?? shapes.units }
  return numbers.flatMap((own, at) => {
    const [box, named] = [placeShape(own, reading, picture), classes?.[at]]
    if (!box || (named && look.hidden?.includes(named.number))) return []
    return [{ box, colour: classColour(named?.number ?? NO_CLASS), text: named?.text ?? null }]
  })
}

export function fitsPicture({ left, top, width, height }: Box): boolean {
  const fits = (start: number, size: number): boolean => size >= 0 && start >= -OVERHANG && start + size <= 1 + OVERHANG
  return fits(left, width) && fits(top, height)
}

export interface RowNumbers {
  numbers: number[][]
  picture: Size
}

/** The reading under which most shapes lie inside their pictures, and the share that does. */
export function fittingShapes(
  kind: Shapes['kind'],
  width: number,
  rows: RowNumbers[],
): { shapes: Shapes; share: number } {
  const largest = max(rows.flatMap(({ numbers }) => numbers.flatMap((own) => own.slice(0, kind === 'boxes' ? 4 : 2))))
  const units: Units = largest !== undefined && largest < LARGEST_FRACTION ? 'fractions' : 'pixels'
  const readings = FORMAT_ORDER[units].map((format) => {
    const shapes = { kind, width, format, units }
    const boxes = rows.flatMap(({ numbers, picture }) =>
      numbers.flatMap((own) => placeShape(own, shapes, picture) ?? []),
    )
    return { shapes, share: boxes.filter(fitsPicture).length / Math.max(1, boxes.length) }
  })
  return greatest(readings, ({ share }) => share)!
}
