import { itemSize, numberReader, swapBytes } from '../tensor/dtype.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { byteLengthOf, type Layout, sameItems, type Tensor } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { type ElementType, guessElementType } from './bytes.ts'
import { lineGrouping } from './channels.ts'
import { declaredPicture, relate, type Relation } from './declared.ts'
import type { FoundLayout } from './finding.ts'
import { findFramedPictures, findPictures, type Geometry, type SeenPicture, sizeOf } from './picture.ts'
import { Probe, type Signal } from './probe.ts'

export const SEARCH_SAMPLES = 4096
/** It takes more to contradict a declared shape than to supply a missing one. */
const OVERRULING_SCORE = 1
/** An evident picture with this share of the best one's score is offered beside it. */
const CLOSE_SECOND = 0.85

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

export function signalOf({ dtype, bytes }: Pick<Tensor, 'dtype' | 'bytes'>, element: ElementType | null): Signal {
  const ordered = element?.bigEndian ? swapBytes(bytes, itemSize(element.dtype)) : bytes
  return { read: numberReader(element?.dtype ?? dtype, ordered), start: 0 }
}

function probeOf(rows: readonly Tensor[], element: ElementType | null): Probe {
  const signals = rows.map((row) => signalOf(row, element))
  return new Probe(signals, rows[0].bytes.length / itemSize((element ?? rows[0]).dtype), SEARCH_SAMPLES)
}

function inDoubt([best, ...others]: SeenPicture[]): SeenPicture[] {
  if (!best) return []
  const isClose = ({ evident, fit }: SeenPicture): boolean => evident && fit.score > CLOSE_SECOND * best.fit.score
  // Sound also repeats, so without a border the proportions must be a tile's or a world map's.
  const isWorthALook = (picture: SeenPicture): boolean => {
    const [{ match, drift, border }, aspect] = [picture.fit, sizeOf(picture, 'W') / sizeOf(picture, 'H')]
    return match > 0.2 && drift > 0.1 && (border > 0.35 ? aspect > 0.2 && aspect < 5 : aspect >= 1 && aspect <= 2)
  }
  const offered = [best, ...others]
    .filter(best.evident ? isClose : isWorthALook)
    .filter(({ shape }, index, all) => all.findIndex((other) => sameItems(other.shape, shape)) === index)
  return best.evident && offered.length === 1 ? [] : offered.slice(0, 4)
}

function readFlat(rows: readonly Tensor[], declared: Layout): Reading {
  const read = (element: ElementType | null): Reading => {
    const pictures = findFramedPictures(probeOf(rows, element))
    const picture = pictures[0]?.evident ? pictures[0] : null
    return { declared, element, picture, relation: 'flattened', candidates: inDoubt(pictures) }
  }
  if (declared.dtype !== 'uint8' && declared.dtype !== 'int8') return read(null)

  const element = guessElementType(rows.map(({ bytes }) => bytes))
  const wide = element && read(element)
  if (wide?.picture && element?.dtype !== 'uint16') return wide
  const plain = read(null)
  // A picture of doubled pixels repeats each byte as widened values do, but it repeats each line too.
  const isDoubled = plain.picture?.fit.step === 1 && lineGrouping(probeOf(rows, null), plain.picture.fit.line, 2) > 1
  if (wide?.picture && !isDoubled) return wide

  // Pictures hardly ever have two 8-bit channels.
  const isPaired = (plain.picture ?? plain.candidates.at(0))?.fit.step === 2 && rows[0].bytes.length % 2 === 0
  const paired = isPaired ? read({ dtype: 'uint16' }) : null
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
  if (best?.evident && best.fit.score > OVERRULING_SCORE && relation !== 'agrees') {
    return { declared, element: null, picture: best, relation, candidates: inDoubt(pictures) }
  }
  const picture = declaredPicture(probe, shape, best)
  const candidates = picture || relation === 'agrees' ? [] : inDoubt(pictures)
  return { declared, element: null, picture, relation: 'agrees', candidates }
}

export function layoutOf({ declared, element }: Reading, { shape, dimNames }: SeenPicture): FoundLayout {
  return { shape, dimNames, dtype: (element ?? declared).dtype }
}

/** The recipe that reads a row as this picture. */
export function recipeFor({ declared, element }: Reading, { shape, dimNames, strides, offset }: Geometry): Recipe {
  const isWhole = byteLengthOf({ ...declared, ...element, shape }) === byteLengthOf(declared)
  const isPacked = sameItems(strides, rowMajorStrides(shape))
  return {
    ...(element && { asDtype: element }),
    as: { names: dimNames, sizes: shape },
    ...(!isPacked && { strides }),
    ...(!isWhole && (isPacked || offset > 0) && { offset }),
  }
}
