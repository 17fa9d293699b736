import { DataType, type Dictionary as DictionaryType } from 'apache-arrow'
import { bytesOf, elementsOf } from '../../../core/tensor/dtype.ts'
import { type ArrayData, isValid } from '../../arrow/array.ts'
import { packBits } from '../../arrow/bitmap.ts'
import { dictionaryIndices, DictionaryMerger, packIndices } from '../../arrow/dictionary.ts'
import { takeRows } from '../../arrow/take.ts'
import { layoutOf } from '../../arrow/types.ts'
import { bitWidthOf } from '../format.ts'
import { type Codes, usedValues } from './codes.ts'
import { distinctBytes, distinctWords } from './distinct.ts'

export interface Dictionary extends Codes {
  entries: ArrayData
}

/** The dictionary encoding of an array with no nulls, or null where plain values of `plainWidth` take no more room. */
export function dictionaryOf(array: ArrayData, plainWidth: number): Dictionary | null {
  const { type, length, values } = array
  const layout = layoutOf(type)
  // As given, so that an order and unused entries come back.
  if (layout.kind === 'dictionary') return withWidth(array.dictionary!, dictionaryIndices(array))
  if (length === 0 || (layout.kind !== 'fixed' && layout.kind !== 'bytes')) return null

  const width = layout.kind === 'fixed' ? layout.width : 0
  let dictionary: Dictionary
  if (width === 1 || width === 2) dictionary = smallDictionary(array, width)
  else {
    const distinct =
      width === 4 || width === 8
        ? distinctWords(elementsOf('int32', values!), width / 4, DataType.isFloat(type))
        : distinctBytes(values!, array.offsets ?? width, length)
    if (!distinct || distinct.firsts.length === length) return null
    dictionary = withWidth(takeRows(array, distinct.firsts), distinct.codes)
  }
  const size = (part: ArrayData): number => (width ? part.length * plainWidth : part.values!.length + 4 * part.length)
  return size(dictionary.entries) + (length * dictionary.bitWidth) / 8 < size(array) ? dictionary : null
}

/** The same rows, with no null entry and no entry twice. polars reads categories only from a dictionary page. */
export function withDistinctEntries(array: ArrayData): ArrayData {
  const dictionary = array.dictionary!
  if (suitsPage(dictionary)) return array
  const present = Array.from({ length: dictionary.length }, (_, entry) => entry).filter((entry) =>
    isValid(dictionary, entry),
  )
  const merger = new DictionaryMerger()
  const places = new Int32Array(dictionary.length).fill(-1)
  merger.add(takeRows(dictionary, present)).forEach((place, index) => (places[present[index]] = place))
  const indices = dictionaryIndices(array, places)
  return {
    ...array,
    validity: indices.includes(-1) ? packBits(Uint8Array.from(indices, (index) => Number(index >= 0))) : null,
    values: packIndices(indices, (array.type as DictionaryType).indices),
    dictionary: { ...merger.parts[0], validity: null },
  }
}

/** pyarrow misreads a dictionary that holds a value twice. */
function suitsPage({ length, validity, offsets, values }: ArrayData): boolean {
  return !validity && (length === 0 || distinctBytes(values!, offsets!, length, Infinity)?.firsts.length === length)
}

function withWidth(entries: ArrayData, items: Codes['items'], table?: Uint16Array): Dictionary {
  return { entries, items, table, bitWidth: bitWidthOf(Math.max(entries.length - 1, 1)) }
}

/**
 * Parquet widens small integers to 32 bits, so they always gain by a dictionary. Where most values occur, as in a
 * photo, all of them are entries and each is its own code.
 */
function smallDictionary(array: ArrayData, width: 1 | 2): Dictionary {
  const items = elementsOf(width === 1 ? 'uint8' : 'uint16', array.values!)
  const used = usedValues(items)
  const values = used ?? Array.from({ length: 256 ** width }, (_, value) => value)
  const entries = {
    ...array,
    length: values.length,
    values: bytesOf(new (width === 1 ? Uint8Array : Uint16Array)(values)),
  }
  if (!used) return withWidth(entries, items)
  const table = new Uint16Array(256 ** width)
  used.forEach((value, code) => (table[value] = code))
  return withWidth(entries, items, table)
}
