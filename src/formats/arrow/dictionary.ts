import type { Dictionary, Int } from 'apache-arrow'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { type ArrayData, isValid } from './array.ts'
import { indexAt, rowKey } from './row.ts'
import { takeRows } from './take.ts'

/** Each row's index in the dictionary, or -1 for a null. With `places`, the place of that entry instead. */
export function dictionaryIndices(array: ArrayData, places?: Int32Array): Int32Array {
  const width = (array.type as Dictionary).indices.bitWidth / 8
  const indices = new Int32Array(array.length).fill(-1)
  for (let row = 0; row < array.length; row++) {
    if (!isValid(array, row)) continue
    const index = indexAt(array.values!, width, row)
    indices[row] = places ? places[index] : index
  }
  return indices
}

/** A dictionary-encoded array as an array of its values' type. */
export function decodeDictionary(array: ArrayData): ArrayData {
  return takeRows(array.dictionary!, dictionaryIndices(array))
}

/** How many entries an index type can address. */
export function indexCapacity(type: Int): number {
  return 2 ** (type.bitWidth - Number(type.isSigned))
}

/** The `values` of an array with these indices. Nulls get index 0, since some readers look them up too. */
export function packIndices(indices: Int32Array, type: Int): Uint8Array {
  const clamped = indices.map((index) => Math.max(index, 0))
  if (type.bitWidth === 64) return bytesOf(BigInt64Array.from(clamped, BigInt))
  return bytesOf(
    type.bitWidth === 8 ? new Uint8Array(clamped) : type.bitWidth === 16 ? new Uint16Array(clamped) : clamped,
  )
}

/** The distinct entries of several dictionaries, in order of first appearance. */
export class DictionaryMerger {
  /** Concatenated, these are the merged dictionary. */
  readonly parts: ArrayData[] = []
  private readonly placeByKey = new Map<string, number>()
  private readonly known = new WeakMap<ArrayData, Int32Array>()

  get length(): number {
    return this.placeByKey.size
  }

  /** Adds the entries that are new, and gives each entry's place in the merged dictionary. */
  add(dictionary: ArrayData): Int32Array {
    const known = this.known.get(dictionary)
    if (known) return known
    const added: number[] = []
    const places = Int32Array.from({ length: dictionary.length }, (_, row) => {
      const key = rowKey(dictionary, row)
      if (!this.placeByKey.has(key)) {
        this.placeByKey.set(key, this.length)
        added.push(row)
      }
      return this.placeByKey.get(key)!
    })
    if (added.length > 0 || this.parts.length === 0) this.parts.push(takeRows(dictionary, added))
    this.known.set(dictionary, places)
    return places
  }
}

/** The same rows with only the entries that they use, in the same order. */
export function compactDictionary(array: ArrayData): ArrayData {
  const used = [...new Set(dictionaryIndices(array))].filter((index) => index >= 0).sort((a, b) => a - b)
  const places = new Int32Array(array.dictionary!.length)
  used.forEach((index, place) => (places[index] = place))
  const values = packIndices(dictionaryIndices(array, places), (array.type as Dictionary).indices)
  return { ...array, values, dictionary: takeRows(array.dictionary!, used) }
}
