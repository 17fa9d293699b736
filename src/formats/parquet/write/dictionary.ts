import { DataType } from 'apache-arrow'
import { bytesOf, elementsOf } from '../../../core/tensor/dtype.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { dictionaryIndices } from '../../arrow/dictionary.ts'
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
  let dictionary: Dictionary | null
  if (width === 1 || width === 2) dictionary = smallDictionary(array, width)
  else {
    const distinct =
      width === 4 || width === 8
        ? distinctWords(elementsOf('int32', values!), width / 4, DataType.isFloat(type))
        : distinctBytes(values!, array.offsets ?? width, length)
    dictionary = distinct && withWidth(takeRows(array, distinct.firsts), distinct.codes)
  }
  const size = (part: ArrayData): number => (width ? part.length * plainWidth : part.values!.length + 4 * part.length)
  return dictionary && size(dictionary.entries) + (length * dictionary.bitWidth) / 8 < size(array) ? dictionary : null
}

/** Readers restore only dictionaries of strings and binaries, and pyarrow misreads one that holds a value twice. */
export function suitsPage({ length, validity, offsets, values }: ArrayData): boolean {
  if (length === 0 || validity || !offsets || !values) return false
  return distinctBytes(values, offsets, length, Infinity)?.firsts.length === length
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
