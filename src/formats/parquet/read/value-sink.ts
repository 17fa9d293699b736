import { type DataType, Dictionary, Int32 } from 'apache-arrow'
import { bytesOf } from '../../../core/tensor/dtype.ts'
import { allocateNew } from '../../../core/buffers/allocate.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { bitmapBytes, copyBits, packBits, unpackBits } from '../../arrow/bitmap.ts'
import { concatArrays } from '../../arrow/concat.ts'
import { DictionaryMerger, indexCapacity, packIndices } from '../../arrow/dictionary.ts'
import { sliceArray } from '../../arrow/slice.ts'
import { emptyArray } from '../../arrow/take.ts'
import { copyBytes } from '../bytes.ts'
import { Growing } from '../growing.ts'
import type { Node } from '../node.ts'
import { decodeIndices, lookUp, lookUpWords } from './look-up.ts'
import type { DictionaryPage, TakeSlice, Values } from './page-values.ts'

/** Gathers a column's values, with no nulls, from one page after another. */
export interface ValueSink {
  add: TakeSlice
  finish(): ArrayData
}

/** Room that is set aside on the footer's word alone. */
const MOST_RESERVED = 2 ** 27

/** `expected` is a guess at how many values there will be, and at their bytes if they are byte arrays. */
export function valueSink(
  { field, layout }: Node,
  expected: { count: number; bytes: number },
  allocate = allocateNew,
): ValueSink {
  const type: DataType = field.type
  const room = (bytes: number, make = allocate): Growing<Uint8Array> =>
    new Growing<Uint8Array>(Uint8Array, make(Math.min(Math.ceil(bytes), MOST_RESERVED)))
  if (layout.kind === 'dictionary') return dictionarySink(type as Dictionary)
  if (layout.kind === 'bytes') return bytesSink(type, room(expected.bytes))
  if (layout.kind === 'fixed') return fixedSink(type, layout.width, room(expected.count * layout.width))
  if (layout.kind === 'bool') return boolSink(type, room(expected.count / 8, allocateNew))
  return { add: () => {}, finish: () => emptyArray(type) }
}

function boolSink(type: DataType, bits: Growing<Uint8Array>): ValueSink {
  let length = 0
  return {
    add({ from, to }, values, dictionary) {
      bits.extend(bitmapBytes(length + to - from) - bits.length)
      if ('encoded' in values) {
        const bytes = new Uint8Array(to - from)
        lookUpWords(values, unpackBits(dictionary!.bytes, dictionary!.count), 1, from, bytes)
        copyBits(packBits(bytes), 0, bits.items, length, to - from)
      } else copyBits(values.bytes, from, bits.items, length, to - from)
      length += to - from
    },
    finish: () => ({ type, length, validity: null, values: bits.finish(), children: [] }),
  }
}

function fixedSink(type: DataType, width: number, bytes: Growing<Uint8Array>): ValueSink {
  return {
    add({ from, to }, values, dictionary) {
      if (!('encoded' in values)) return bytes.append(values.bytes.subarray(from * width, to * width))
      const at = bytes.extend((to - from) * width)
      lookUp(values, dictionary!, width, from, bytes.items.subarray(at, bytes.length))
    },
    finish: () => ({ type, length: bytes.length / width, validity: null, values: bytes.finish(), children: [] }),
  }
}

function bytesSink(type: DataType, bytes: Growing<Uint8Array>): ValueSink {
  const offsets = new Growing(Int32Array)
  offsets.push(0)
  return {
    add({ from, to }, values, dictionary) {
      if ('encoded' in values) {
        const [entries, starts] = [dictionary!.bytes, dictionary!.offsets!]
        for (const index of decodeIndices(values, dictionary!, from, to)) {
          const length = starts[index + 1] - starts[index]
          const at = bytes.extend(length)
          copyBytes(entries, starts[index], bytes.items, at, length)
          offsets.push(bytes.length)
        }
      } else {
        const starts = values.offsets!
        const shift = bytes.length - starts[from]
        bytes.append(values.bytes.subarray(starts[from], starts[to]))
        for (let index = from + 1; index <= to; index++) offsets.push(starts[index] + shift)
      }
    },
    finish: () => bytesArray(type, { bytes: bytes.finish(), offsets: offsets.finish() }),
  }
}

function bytesArray(type: DataType, { bytes, offsets }: Values): ArrayData {
  const length = offsets!.length - 1
  return { type, length, validity: null, offsets, values: bytes.subarray(0, offsets![length]), children: [] }
}

/** One array for each dictionary page, so that later steps can tell that two reads share it. */
const dictionaryArrays = new WeakMap<DictionaryPage, ArrayData>()

/** Arrow's writers store a dictionary as it is, so taking the page whole keeps its order and its unused entries. */
function dictionarySink(type: Dictionary): ValueSink {
  const valueType: DataType = type.dictionary
  const parts: { entries: ArrayData; indices: Int32Array | null }[] = []
  return {
    add({ from, to }, values, page) {
      if ('encoded' in values) {
        if (!dictionaryArrays.has(page!)) dictionaryArrays.set(page!, bytesArray(valueType, page!))
        parts.push({ entries: dictionaryArrays.get(page!)!, indices: decodeIndices(values, page!, from, to) })
      } else if (to > from) parts.push({ entries: sliceArray(bytesArray(valueType, values), from, to), indices: null })
    },
    finish() {
      if (parts.length === 0) return emptyArray(type)
      const isShared = parts.every(({ entries, indices }) => indices && entries === parts[0].entries)
      const merger = new DictionaryMerger()
      const all = new Growing<Int32Array>(Int32Array)
      for (const { entries, indices } of parts) {
        const places = isShared ? null : merger.add(entries)
        all.append(places ? (indices?.map((index) => places[index]) ?? places) : indices!)
      }
      const dictionary = isShared ? parts[0].entries : concatArrays(merger.parts)
      const array = { length: all.length, validity: null, children: [], dictionary }
      if (dictionary.length <= indexCapacity(type.indices))
        return { ...array, type, values: packIndices(all.finish(), type.indices) }
      return {
        ...array,
        type: new Dictionary(valueType, new Int32(), null, type.isOrdered),
        values: bytesOf(all.finish()),
      }
    },
  }
}
