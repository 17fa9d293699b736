import { numberReader } from '../tensor/dtype.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { elementCount, type Layout, sameItems, type Tensor } from '../tensor/tensor.ts'
import { alignmentsOf, smoothest } from './byte-order.ts'
import { asElements, type ElementType } from './bytes.ts'
import { lineGrouping } from './channels.ts'
import { declaredPicture, relate, type Relation } from './declared.ts'
import { guessElementType } from './element-type.ts'
import type { FoundLayout } from './finding.ts'
import { fixFor, headerBytes } from './fix.ts'
import { EVIDENT, exceeds } from './lines.ts'
import {
  COLOUR_CHANNELS,
  findFramedPictures,
  findPictures,
  type Geometry,
  type SeenPicture,
  sizeOf,
} from './picture.ts'
import { Probe, type Signal } from './probe.ts'
import { differsInStackOnly, resplit, withDeclaredNames } from './split.ts'

export const SEARCH_SAMPLES = 4096
/** It takes more to contradict a declared shape than to supply a missing one. */
const OVERRULING_SCORE = 1
/** An evident picture with this share of the best one's score is offered beside it. */
const CLOSE_SECOND = 0.85
const MOST_CANDIDATES = 4
/** What a picture that is not evident must show to be a candidate, and the most oblong that it may be. */
const WORTH_A_LOOK = { match: 0.2, drift: 0.1 }
const MOST_OBLONG_CANDIDATE = 5
/** Lines come in equal pairs if their grouping is over this. */
const DOUBLED_LINES = 1

/** What the values show, in rows of one declared layout. */
export interface Reading {
  declared: Layout
  /** Where raw bytes hold a wider type. */
  element: ElementType | null
  /** Null where the values show no picture beyond doubt. */
  picture: SeenPicture | null
  relation: Relation
  /** Best first, where the evidence is weak or several layouts fit. */
  candidates: SeenPicture[]
}

export function isFlat(shape: readonly number[]): boolean {
  return shape.filter((size) => size > 1).length <= 1
}

export function signalOf(rows: Tensor, element: ElementType | null): Signal {
  const { dtype, bytes } = asElements(rows, element)
  return { read: numberReader(dtype, bytes), start: 0 }
}

function probeOf(rows: readonly Tensor[], element: ElementType | null): Probe {
  const values = rows.map((row) => asElements(row, element))
  const signals = values.map((row) => signalOf(row, null))
  return new Probe(signals, elementCount(values[0].shape), SEARCH_SAMPLES)
}

function inDoubt([best, ...others]: SeenPicture[]): SeenPicture[] {
  if (!best) return []
  const isClose = ({ evident, fit }: SeenPicture): boolean => evident && fit.score > CLOSE_SECOND * best.fit.score
  // Sound also repeats, so without a border the proportions must be a tile's or a world map's.
  const isWorthALook = (picture: SeenPicture): boolean => {
    const aspect = sizeOf(picture, 'W') / sizeOf(picture, 'H')
    const hasBorder = picture.fit.border > EVIDENT.border
    const isTileOrMap = aspect >= 1 && aspect <= 2 && picture.fit.step <= COLOUR_CHANNELS
    const isInProportion = hasBorder ? Math.max(aspect, 1 / aspect) < MOST_OBLONG_CANDIDATE : isTileOrMap
    return isInProportion && exceeds(picture.fit, WORTH_A_LOOK)
  }
  const offered = [best, ...others]
    .filter(best.evident ? isClose : isWorthALook)
    .filter(({ shape }, index, all) => all.findIndex((other) => sameItems(other.shape, shape)) === index)
  return best.evident && offered.length === 1 ? [] : offered.slice(0, MOST_CANDIDATES)
}

/** Narrows the element to the picture, since a header or trailer read as floats may well hold NaN. */
function withoutFrame(reading: Reading): Reading {
  const { declared, element, picture, candidates } = reading
  if (!element || !picture) return reading
  const skipBytes = headerBytes(declared, element, picture)
  const count = picture.shape[0] * picture.strides[0]
  const moved = (seen: SeenPicture): SeenPicture => ({ ...seen, offset: 0 })
  return {
    ...reading,
    element: { ...element, skipBytes, count },
    picture: moved(picture),
    candidates: candidates.filter(({ offset }) => offset === picture.offset).map(moved),
  }
}

function readFlat(rows: readonly Tensor[], declared: Layout): Reading {
  const read = (element: ElementType | null): Reading => {
    const pictures = findFramedPictures(probeOf(rows, element))
    const picture = pictures[0]?.evident ? pictures[0] : null
    return withoutFrame({ declared, element, picture, relation: 'flattened', candidates: inDoubt(pictures) })
  }
  if (declared.dtype !== 'uint8' && declared.dtype !== 'int8') return read(null)

  const cells = rows.map(({ bytes }) => bytes)
  const element = guessElementType(cells)
  const wide = element && read(element)
  if (wide?.picture && element?.dtype !== 'uint16') return wide
  const plain = read(null)
  // A picture of doubled pixels repeats each byte as widened values do, but it repeats each line too.
  const isDoubled =
    plain.picture?.fit.step === 1 && lineGrouping(probeOf(rows, null), plain.picture.fit.line, 2) > DOUBLED_LINES
  if (wide?.picture && !isDoubled) return wide

  // Pictures hardly ever have two 8-bit channels.
  const isPaired = (plain.picture ?? plain.candidates.at(0))?.fit.step === 2
  const paired = isPaired ? read(smoothest(cells, alignmentsOf('uint16'))) : null
  return paired?.picture ? paired : plain
}

/** Reads rows that have one shape and dtype. */
export function readRows(rows: readonly Tensor[]): Reading {
  const { dtype, shape, dimNames, permutation } = rows[0]
  const declared = { dtype, shape, dimNames, permutation }
  if (isFlat(shape)) return readFlat(rows, declared)
  const probe = probeOf(rows, null)
  const pictures = findPictures(probe)
  const best = pictures.at(0)
  const relation = best ? relate(probe, shape, best) : 'agrees'
  const shown = declaredPicture(probe, declared, best)
  // Where only the order of a stack is in question, the two orders are compared directly.
  const isReordered = best && shown && differsInStackOnly(best, shown)
  if (best?.evident && best.fit.score > OVERRULING_SCORE && relation !== 'agrees' && !isReordered) {
    return { declared, element: null, picture: best, relation, candidates: inDoubt(pictures) }
  }
  const reordered = shown && resplit(probe, shown, declared)
  if (reordered) return { declared, element: null, picture: reordered, relation: 'differs', candidates: [] }
  const picture = shown && withDeclaredNames(shown, dimNames)
  const candidates = picture || relation === 'agrees' ? [] : inDoubt(pictures)
  return { declared, element: null, picture, relation: 'agrees', candidates }
}

export function layoutOf({ declared, element }: Reading, { shape, dimNames }: SeenPicture): FoundLayout {
  return { shape, dimNames, dtype: (element ?? declared).dtype }
}

/** The recipe that reads a row as this picture. */
export function recipeFor({ declared, element }: Reading, picture: Geometry): Recipe {
  return fixFor(declared, element, picture)
}
