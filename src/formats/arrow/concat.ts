import { Dictionary, Int32, type Union } from 'apache-arrow'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { allocateNew } from '../../core/buffers/allocate.ts'
import type { ArrayData } from './array.ts'
import { bitmapBytes, copyBits } from './bitmap.ts'
import { dictionaryIndices, DictionaryMerger, indexCapacity, packIndices } from './dictionary.ts'
import { layoutOf } from './types.ts'

/**
 * The rows of one or more arrays of one type. Differing dictionaries are merged; if the index type is too narrow for
 * the merged one, the result's `type` has int32 indices.
 */
export function concatArrays(all: readonly ArrayData[]): ArrayData {
  const arrays = all.filter((array) => array.length > 0)
  if (arrays.length <= 1) return arrays[0] ?? all[0]
  const [{ type, children }] = arrays
  const length = arrays.reduce((sum, array) => sum + array.length, 0)
  checkSize('A range of rows', length, LIMITS.tensorBytes)
  const result: ArrayData = {
    type,
    length,
    validity: arrays.some((array) => array.validity) ? concatBits(arrays, 'validity', length) : null,
    children: children.map((_, index) => concatArrays(arrays.map((array) => array.children[index]))),
  }
  const { kind } = layoutOf(type)
  if (kind === 'dictionary') return { ...result, ...concatDictionaries(arrays) }
  if (kind === 'bool') result.values = concatBits(arrays, 'values', length)
  if (kind === 'fixed' || kind === 'bytes') result.values = concatBytes(arrays.map((array) => array.values!))
  if (kind === 'bytes' || kind === 'list') result.offsets = concatOffsets(arrays, length)
  if (kind === 'denseUnion') result.offsets = concatUnionOffsets(arrays, length)
  if (kind === 'sparseUnion' || kind === 'denseUnion')
    result.typeIds = new Int8Array(concatBytes(arrays.map((array) => bytesOf(array.typeIds!))).buffer)
  return result
}

export function concatBytes(parts: readonly Uint8Array[], allocate = allocateNew): Uint8Array {
  const size = parts.reduce((sum, part) => sum + part.length, 0)
  checkSize('A range of rows', size, LIMITS.tensorBytes)
  const result = allocate(size)
  let at = 0
  for (const part of parts) {
    result.set(part, at)
    at += part.length
  }
  return result
}

function concatBits(arrays: ArrayData[], member: 'validity' | 'values', length: number): Uint8Array {
  const result = new Uint8Array(bitmapBytes(length))
  let at = 0
  for (const array of arrays) {
    copyBits(array[member] ?? null, 0, result, at, array.length)
    at += array.length
  }
  return result
}

function concatOffsets(arrays: ArrayData[], length: number): Int32Array {
  const result = new Int32Array(length + 1)
  let at = 0
  for (const array of arrays) {
    const [base, offsets] = [result[at], array.offsets!]
    for (let row = 1; row <= array.length; row++) result[++at] = base + offsets[row]
  }
  return result
}

function concatUnionOffsets(arrays: ArrayData[], length: number): Int32Array {
  const { typeIdToChildIndex, children } = arrays[0].type as Union
  const result = new Int32Array(length)
  const bases = children.map(() => 0)
  let at = 0
  for (const array of arrays) {
    for (let row = 0; row < array.length; row++)
      result[at++] = bases[typeIdToChildIndex[array.typeIds![row]]] + array.offsets![row]
    array.children.forEach((child, index) => (bases[index] += child.length))
  }
  return result
}

function concatDictionaries(arrays: ArrayData[]): Partial<ArrayData> {
  const [{ dictionary }] = arrays
  if (arrays.every((array) => array.dictionary === dictionary))
    return { dictionary, values: concatBytes(arrays.map((array) => array.values!)) }

  let type = arrays[0].type as Dictionary
  const merger = new DictionaryMerger()
  // Where each dictionary is a part of one ordered list, the longest says most about its order.
  if (type.isOrdered)
    merger.add(arrays.map((array) => array.dictionary!).reduce((a, b) => (b.length > a.length ? b : a)))
  const indices = arrays.map((array) => dictionaryIndices(array, merger.add(array.dictionary!)))
  if (merger.length > indexCapacity(type.indices))
    type = new Dictionary(type.dictionary, new Int32(), null, type.isOrdered)
  const values = concatBytes(indices.map((part) => packIndices(part, type.indices)))
  return { type, values, dictionary: concatArrays(merger.parts) }
}
