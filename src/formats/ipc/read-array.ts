import type { Dictionary, Int, Union } from 'apache-arrow'
import { elementsOf } from '../../core/tensor/dtype.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { asValidity, bitmapBytes, sliceBits } from '../arrow/bitmap.ts'
import { concatArrays } from '../arrow/concat.ts'
import { indexCapacity } from '../arrow/dictionary.ts'
import { indexAt } from '../arrow/row.ts'
import { addRange, emptyArray, nullArray, type Ranges, takeRanges, takeRows } from '../arrow/take.ts'
import { isLarge, layoutOf } from '../arrow/types.ts'
import { type BatchReader, isByteView, isListView, type StoredArray, type StoredBuffer } from './batch.ts'
import { damaged } from './flatbuffer.ts'
import { clustersOf, offsetsOf, readByteViews } from './views.ts'

/** The members of an ArrayData that depend on its layout. */
type Contents = Partial<ArrayData>

/** Reads only what rows `start` to `end` need, and checks every offset and index among them. */
export async function readArray(
  reader: BatchReader,
  array: StoredArray,
  start: number,
  end: number,
): Promise<ArrayData> {
  if (end > array.length) throw damaged('a row refers to values beyond the end of its column')
  const length = end - start
  checkSize('A range of rows', length, LIMITS.tensorBytes)
  const validity = await readValidity(reader, array, start, end)
  const head: ArrayData = { type: array.type, length, validity, children: [] }
  return { ...head, ...(await readContents(reader, array, start, head)) }
}

export async function readValidity(
  reader: BatchReader,
  array: StoredArray,
  start: number,
  end: number,
): Promise<Uint8Array | null> {
  return array.validity && asValidity(await readBits(reader, array.validity, start, end), end - start)
}

async function readBits(reader: BatchReader, buffer: StoredBuffer, start: number, end: number): Promise<Uint8Array> {
  const bytes = await reader.bytes(buffer, Math.floor(start / 8), bitmapBytes(end))
  return sliceBits(bytes, start % 8, (start % 8) + end - start)
}

/** Signed integers of 2, 4 or 8 bytes. Those beyond 2^53 round, but are then too large for any check. */
export async function readIntegers(
  reader: BatchReader,
  buffer: StoredBuffer,
  width: number,
  start: number,
  end: number,
): Promise<Float64Array> {
  const bytes = await reader.bytes(buffer, start * width, end * width)
  if (width < 8) return new Float64Array(elementsOf(width === 4 ? 'int32' : width === 2 ? 'int16' : 'int8', bytes))
  const words = elementsOf('int32', bytes)
  const integers = new Float64Array(end - start)
  for (let at = 0; at < integers.length; at++) integers[at] = (words[2 * at] >>> 0) + words[2 * at + 1] * 2 ** 32
  return integers
}

async function readContents(
  reader: BatchReader,
  array: StoredArray,
  start: number,
  head: ArrayData,
): Promise<Contents> {
  const { type, buffers } = array
  const end = start + head.length
  const layout = layoutOf(type)
  const children = (from: number, to: number): Promise<ArrayData[]> =>
    Promise.all(array.children.map((child) => readArray(reader, child, from, to)))
  if (head.length === 0 && layout.kind !== 'dictionary') return emptyArray(type)
  if (isByteView(type)) return readByteViews(reader, array, start, head)
  if (isListView(type)) return readListViews(reader, array, start, head)
  switch (layout.kind) {
    case 'null':
      return nullArray(type, head.length)
    case 'bool':
      return { values: await readBits(reader, buffers[0], start, end) }
    case 'fixed':
      return { values: await reader.bytes(buffers[0], start * layout.width, end * layout.width) }
    case 'dictionary': {
      const values = await reader.bytes(buffers[0], start * layout.width, end * layout.width)
      const dictionary = await reader.dictionary(type as Dictionary)
      const limit = Math.min(dictionary.length, indexCapacity((type as Dictionary).indices))
      for (let row = 0; row < head.length; row++) {
        if (indexAt(values, layout.width, row) >= limit && isValid(head, row))
          throw damaged('a row refers to an entry that its dictionary lacks')
      }
      return { values, dictionary }
    }
    case 'bytes':
    case 'list': {
      const stored = await readIntegers(reader, buffers[0], isLarge(type) ? 8 : 4, start, end + 1)
      const [offsets, from, to] = [rebase(stored), stored[0], stored[head.length]]
      if (layout.kind === 'list') return { offsets, children: await children(from, to) }
      return { offsets, values: await reader.bytes(buffers[1], from, to) }
    }
    case 'fixedList':
      return { children: await children(start * layout.size, end * layout.size) }
    case 'struct':
      return { children: await children(start, end) }
    case 'sparseUnion':
      return { typeIds: await readTypeIds(reader, array, start, end), children: await children(start, end) }
    case 'denseUnion':
      return readDenseUnion(reader, array, start, end)
    case 'runEnd':
      return readRuns(reader, array, start, end)
  }
}

function rebase(stored: Float64Array): Int32Array {
  const offsets = new Int32Array(stored.length)
  for (let row = 0, previous = 0; row < stored.length; previous = stored[row++]) {
    if (stored[row] < previous) throw damaged("a column's offsets run backwards")
    offsets[row] = stored[row] - stored[0]
  }
  checkSize('A range of rows', stored[stored.length - 1] - stored[0], LIMITS.tensorBytes)
  return offsets
}

/** Spans of a child this close are read as one. */
const NEAR_SLOTS = 256

/** The spans of a child one after another, wherever they lie in it. */
async function readSpans(
  reader: BatchReader,
  child: StoredArray,
  starts: ArrayLike<number>,
  sizes: ArrayLike<number>,
): Promise<ArrayData> {
  const parts = [emptyArray(child.type)]
  const places = new Float64Array(starts.length)
  let base = 0
  for (const { start, end, members } of clustersOf(starts, sizes, NEAR_SLOTS)) {
    parts.push(await readArray(reader, child, start, end))
    for (const member of members) places[member] = base + starts[member] - start
    base += end - start
  }
  const ranges: Ranges = []
  places.forEach((place, member) => addRange(ranges, place, sizes[member]))
  return takeRanges(concatArrays(parts), ranges)
}

async function readListViews(
  reader: BatchReader,
  array: StoredArray,
  start: number,
  head: ArrayData,
): Promise<Contents> {
  const width = isLarge(array.type) ? 8 : 4
  const [starts, stored] = await Promise.all(
    array.buffers.map((buffer) => readIntegers(reader, buffer, width, start, start + head.length)),
  )
  const sizes = stored.map((size, row) => (isValid(head, row) ? size : 0))
  return { offsets: offsetsOf(sizes), children: [await readSpans(reader, array.children[0], starts, sizes)] }
}

async function readTypeIds(reader: BatchReader, array: StoredArray, start: number, end: number): Promise<Int8Array> {
  const typeIds = elementsOf('int8', await reader.bytes(array.buffers[0], start, end))
  const { typeIdToChildIndex } = array.type as Union
  if (typeIds.some((typeId) => !(typeId in typeIdToChildIndex)))
    throw damaged('a union holds a type that it does not declare')
  return typeIds
}

async function readDenseUnion(reader: BatchReader, array: StoredArray, start: number, end: number): Promise<Contents> {
  const typeIds = await readTypeIds(reader, array, start, end)
  const stored = await readIntegers(reader, array.buffers[1], 4, start, end)
  const slots = array.children.map((): number[] => [])
  const { typeIdToChildIndex } = array.type as Union
  const offsets = Int32Array.from(typeIds, (typeId, row) => slots[typeIdToChildIndex[typeId]].push(stored[row]) - 1)
  const children = await Promise.all(
    slots.map((starts, index) =>
      readSpans(reader, array.children[index], starts, new Uint8Array(starts.length).fill(1)),
    ),
  )
  return { typeIds, offsets, children }
}

async function readRuns(reader: BatchReader, array: StoredArray, start: number, end: number): Promise<Contents> {
  const [runEnds, values] = array.children
  const readEnds = (from: number, to: number): Promise<Float64Array> =>
    readIntegers(reader, runEnds.buffers[0], (runEnds.type as Int).bitWidth / 8, from, to)
  let [first, high] = [0, runEnds.length]
  while (first < high) {
    const middle = Math.floor((first + high) / 2)
    if ((await readEnds(middle, middle + 1))[0] <= start) first = middle + 1
    else high = middle
  }
  // No run is empty, so the rows span no more runs than they number.
  const ends = await readEnds(first, Math.min(runEnds.length, first + end - start))
  const runs = ends.findIndex((runEnd) => runEnd >= end) + 1
  if (runs === 0 || ends.some((runEnd, run) => runEnd <= (ends[run - 1] ?? start)))
    throw damaged("a column's runs do not cover its rows in order")
  const indices = new Int32Array(end - start)
  for (let run = 1; run < runs; run++) indices.fill(run, ends[run - 1] - start, ends[run] - start)
  const expanded = takeRows(await readArray(reader, values, first, first + runs), indices)
  return { validity: expanded.validity, children: [expanded] }
}
