import type { DataType, Dictionary, Union } from 'apache-arrow'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { ArrayData } from './array.ts'
import { asValidity, bitmapBytes, copyBits } from './bitmap.ts'
import { childFields, layoutOf } from './types.ts'

/** Pairs of a first row and a count, one after another. A negative first row stands for that many nulls. */
export type Ranges = number[]

export function addRange(ranges: Ranges, start: number, count: number): void {
  if (count === 0) return
  const last = ranges.length - 2
  const continues = last >= 0 && (ranges[last] < 0 ? start < 0 : start === ranges[last] + ranges[last + 1])
  if (continues) ranges[last + 1] += count
  else ranges.push(start, count)
}

/** The rows at these indices, in this order. A negative index gives a null. */
export function takeRows(array: ArrayData, indices: ArrayLike<number>): ArrayData {
  const ranges: Ranges = []
  for (let row = 0; row < indices.length; row++) addRange(ranges, indices[row], 1)
  return takeRanges(array, ranges)
}

export function emptyArray(type: DataType): ArrayData {
  const array: ArrayData = { type, length: 0, validity: null, children: [] }
  array.children = childFields(type).map((field) => emptyArray(field.type))
  const { kind } = layoutOf(type)
  if (kind === 'bool' || kind === 'fixed' || kind === 'bytes' || kind === 'dictionary') array.values = new Uint8Array()
  if (kind === 'bytes' || kind === 'list') array.offsets = new Int32Array(1)
  if (kind === 'dictionary') array.dictionary = emptyArray((type as Dictionary).dictionary)
  if (kind === 'sparseUnion' || kind === 'denseUnion') array.typeIds = new Int8Array()
  if (kind === 'denseUnion') array.offsets = new Int32Array()
  return array
}

export function nullArray(type: DataType, length: number): ArrayData {
  return takeRanges(emptyArray(type), [-1, length])
}

export function takeRanges(array: ArrayData, ranges: Ranges): ArrayData {
  let [length, hasNulls] = [0, array.validity !== null]
  for (let index = 0; index < ranges.length; index += 2) {
    length += ranges[index + 1]
    hasNulls ||= ranges[index] < 0
  }
  checkSize('A range of rows', length, LIMITS.tensorBytes)
  const validity = hasNulls ? asValidity(takeBits(array.validity, ranges, length), length) : null
  const result = { ...array, length, validity }
  const takeChildren = (slots: Ranges): ArrayData[] => array.children.map((child) => takeRanges(child, slots))
  const layout = layoutOf(array.type)
  switch (layout.kind) {
    case 'bool':
      return { ...result, values: takeBits(array.values!, ranges, length) }
    case 'fixed':
    case 'dictionary':
      return { ...result, values: takeBytes(array.values!, ranges, length, layout.width) }
    case 'bytes':
    case 'list': {
      const { offsets, slots } = takeOffsets(array.offsets!, ranges, length)
      if (layout.kind === 'list') return { ...result, offsets, children: takeChildren(slots) }
      return { ...result, offsets, values: takeBytes(array.values!, slots, offsets[length], 1) }
    }
    case 'fixedList':
      return { ...result, children: takeChildren(ranges.map((value) => value * layout.size)) }
    case 'sparseUnion':
      return { ...result, typeIds: takeTypeIds(array, ranges, length), children: takeChildren(ranges) }
    case 'denseUnion':
      return { ...result, ...takeDenseUnion(array, ranges, length) }
    default:
      return { ...result, children: takeChildren(ranges) }
  }
}

/** Calls `visit` with each range and its place in the result. */
function eachRange(ranges: Ranges, visit: (start: number, count: number, at: number) => void): void {
  for (let index = 0, at = 0; index < ranges.length; at += ranges[index + 1], index += 2)
    visit(ranges[index], ranges[index + 1], at)
}

function takeBits(bitmap: Uint8Array | null, ranges: Ranges, length: number): Uint8Array {
  const result = new Uint8Array(bitmapBytes(length))
  eachRange(ranges, (start, count, at) => {
    if (start >= 0) copyBits(bitmap, start, result, at, count)
  })
  return result
}

/** Below this, a loop is quicker than making a view to copy from. */
const SHORT_COPY = 48

export function takeBytes(values: Uint8Array, ranges: Ranges, length: number, width: number): Uint8Array {
  checkSize('A range of rows', length * width, LIMITS.tensorBytes)
  const result = new Uint8Array(length * width)
  eachRange(ranges, (start, count, at) => {
    if (start < 0) return
    const from = start * width
    const size = count * width
    if (size > SHORT_COPY) result.set(values.subarray(from, from + size), at * width)
    else for (let byte = 0; byte < size; byte++) result[at * width + byte] = values[from + byte]
  })
  return result
}

function takeOffsets(source: Int32Array, ranges: Ranges, length: number): { offsets: Int32Array; slots: Ranges } {
  const offsets = new Int32Array(length + 1)
  const slots: Ranges = []
  eachRange(ranges, (start, count, at) => {
    const base = offsets[at]
    if (start < 0) return void offsets.fill(base, at + 1, at + 1 + count)
    const size = source[start + count] - source[start]
    checkSize('A range of rows', base + size, LIMITS.tensorBytes)
    for (let row = 1; row <= count; row++) offsets[at + row] = base + source[start + row] - source[start]
    addRange(slots, source[start], size)
  })
  return { offsets, slots }
}

/** A union has no nulls of its own in a file, so a null row is a null of its first child. */
function takeTypeIds(array: ArrayData, ranges: Ranges, length: number): Int8Array {
  const typeIds = new Int8Array(length).fill((array.type as Union).typeIds[0])
  eachRange(ranges, (start, count, at) => {
    if (start >= 0) typeIds.set(array.typeIds!.subarray(start, start + count), at)
  })
  return typeIds
}

function takeDenseUnion(array: ArrayData, ranges: Ranges, length: number): Partial<ArrayData> {
  const typeIds = takeTypeIds(array, ranges, length)
  const offsets = new Int32Array(length)
  const slots = array.children.map((): number[] => [])
  eachRange(ranges, (start, count, at) => {
    for (let row = 0; row < count; row++) {
      const taken = slots[(array.type as Union).typeIdToChildIndex[typeIds[at + row]]]
      offsets[at + row] = taken.push(start < 0 ? -1 : array.offsets![start + row]) - 1
    }
  })
  return { typeIds, offsets, children: array.children.map((child, index) => takeRows(child, slots[index])) }
}
