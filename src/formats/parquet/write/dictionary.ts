import { DataType } from 'apache-arrow'
import { elementsOf } from '../../../core/dtype.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { dictionaryIndices } from '../../arrow/dictionary.ts'
import { takeRows } from '../../arrow/take.ts'
import { layoutOf } from '../../arrow/types.ts'
import { bitWidthOf } from '../format.ts'
import { type Distinct, distinctBytes, distinctSmall, distinctWords } from './distinct.ts'
import type { Codes } from './hybrid.ts'

export interface Dictionary {
  entries: ArrayData
  codes: Codes
  bitWidth: number
}

/** The dictionary encoding of an array with no nulls, or null where plain values of `plainWidth` take no more room. */
export function dictionaryOf(array: ArrayData, plainWidth: number): Dictionary | null {
  const { type, length, values } = array
  const layout = layoutOf(type)
  // As given, so that an order and unused entries come back.
  if (layout.kind === 'dictionary') return withWidth(array.dictionary!, dictionaryIndices(array))
  if (length === 0 || (layout.kind !== 'fixed' && layout.kind !== 'bytes')) return null

  const width = layout.kind === 'fixed' ? layout.width : 0
  let distinct: Distinct | null
  if (width === 1 || width === 2) {
    const items = elementsOf(width === 1 ? 'uint8' : 'uint16', values!)
    distinct = distinctSmall(items)
    if (!distinct) return plainWidth > width ? identity(array, items) : null
  } else if (width === 4 || width === 8) {
    distinct = distinctWords(elementsOf('int32', values!), width / 4, DataType.isFloat(type))
  } else distinct = distinctBytes(values!, array.offsets ?? width, length)
  if (!distinct) return null

  const dictionary = withWidth(takeRows(array, distinct.firsts), distinct.codes)
  const size = (part: ArrayData): number => (width ? part.length * plainWidth : part.values!.length + 4 * part.length)
  return size(dictionary.entries) + (length * dictionary.bitWidth) / 8 < size(array) ? dictionary : null
}

function withWidth(entries: ArrayData, codes: Codes): Dictionary {
  const bitWidth = bitWidthOf(Math.max(entries.length - 1, 1))
  return { entries, codes, bitWidth: bitWidth > 24 ? 32 : bitWidth }
}

/** Parquet widens small integers to 32 bits. With every possible value as an entry, they are their own codes. */
function identity(array: ArrayData, items: Uint8Array | Uint16Array): Dictionary {
  const length = 256 ** items.BYTES_PER_ELEMENT
  const all = (length === 256 ? new Uint8Array(length) : new Uint16Array(length)).map((_, index) => index)
  return withWidth({ ...array, length, values: new Uint8Array(all.buffer) }, items)
}
