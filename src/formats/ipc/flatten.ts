import type { DataType, Dictionary, Int } from 'apache-arrow'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { ArrayData } from '../arrow/array.ts'
import { bitmapBytes, countBits } from '../arrow/bitmap.ts'
import { packIndices } from '../arrow/dictionary.ts'
import { rowKey } from '../arrow/row.ts'
import { takeRows } from '../arrow/take.ts'
import { childFields, isLarge, layoutOf } from '../arrow/types.ts'
import { isByteView, isListView } from './batch.ts'
import { INLINE_BYTES, VIEW_BYTES } from './views.ts'

/** A batch's arrays as the lists that its header holds, depth first. */
export interface FlatBatch {
  rows: number
  nodes: { length: number; nullCount: number }[]
  buffers: Uint8Array[]
  variadicCounts: number[]
}

/** Gives the indices to store for a dictionary-encoded array. It is called in the order of the fields. */
export type IndicesOf = (type: Dictionary, array: ArrayData) => Uint8Array

/** Restores each array to the variant that `types` declare. Values are shared, not copied. */
export function flatten(types: DataType[], columns: ArrayData[], indicesOf: IndicesOf): FlatBatch {
  const batch: FlatBatch = { rows: columns[0]?.length ?? 0, nodes: [], buffers: [], variadicCounts: [] }
  const { nodes, buffers } = batch

  function add(type: DataType, array: ArrayData): void {
    const { length, validity } = array
    const { kind } = layoutOf(type)
    if (kind === 'runEnd') return addRuns(type, array.children[0])
    if (kind === 'null') return void nodes.push({ length, nullCount: length })
    if (kind === 'sparseUnion' || kind === 'denseUnion') {
      nodes.push({ length, nullCount: 0 })
      buffers.push(bytesOf(array.typeIds!))
    } else {
      const nullCount = validity ? length - countBits(validity, length) : 0
      nodes.push({ length, nullCount })
      buffers.push(validity && nullCount > 0 ? validity.subarray(0, bitmapBytes(length)) : new Uint8Array())
    }

    const offsetBytes = (offsets: Int32Array): Uint8Array => bytesOf(isLarge(type) ? widened(offsets) : offsets)
    if (isByteView(type)) addByteViews(array)
    else if (isListView(type))
      buffers.push(offsetBytes(array.offsets!.subarray(0, length)), offsetBytes(sizesOf(array)))
    else if (kind === 'dictionary') buffers.push(indicesOf(type as Dictionary, array))
    else {
      if (array.offsets) buffers.push(offsetBytes(array.offsets))
      if (array.values) buffers.push(array.values)
    }
    childFields(type).forEach((field, index) => add(field.type, array.children[index]))
  }

  function addByteViews(array: ArrayData): void {
    const sizes = sizesOf(array)
    const data = sizes.some((size) => size > INLINE_BYTES) ? [array.values!] : []
    buffers.push(byteViews(array, sizes), ...data)
    batch.variadicCounts.push(data.length)
  }

  function addRuns(type: DataType, values: ArrayData): void {
    const starts = runStarts(values)
    const ends = Int32Array.from(starts, (_, run) => starts[run + 1] ?? values.length)
    nodes.push({ length: values.length, nullCount: 0 }, { length: ends.length, nullCount: 0 })
    buffers.push(new Uint8Array(), packIndices(ends, type.children[0].type as Int))
    add(type.children[1].type, takeRows(values, starts))
  }

  types.forEach((type, index) => add(type, columns[index]))
  return batch
}

/** As int64. No offset is negative, so the upper words stay 0. */
function widened(offsets: Int32Array): Int32Array {
  const words = new Int32Array(2 * offsets.length)
  for (let row = 0; row < offsets.length; row++) words[2 * row] = offsets[row]
  return words
}

function sizesOf({ offsets }: ArrayData): Int32Array {
  return offsets!.subarray(1).map((end, row) => end - offsets![row])
}

function byteViews({ length, offsets, values }: ArrayData, sizes: Int32Array): Uint8Array {
  const views = new Uint8Array(length * VIEW_BYTES)
  const words = new Int32Array(views.buffer)
  for (let row = 0; row < length; row++) {
    const inline = sizes[row] <= INLINE_BYTES
    words[4 * row] = sizes[row]
    for (let byte = 0; byte < (inline ? sizes[row] : 4); byte++)
      views[row * VIEW_BYTES + 4 + byte] = values![offsets![row] + byte]
    if (!inline) words[4 * row + 3] = offsets![row]
  }
  return views
}

function runStarts(values: ArrayData): number[] {
  const starts: number[] = []
  let previous: string | undefined
  for (let row = 0; row < values.length; row++) {
    const key = rowKey(values, row)
    if (key !== previous) starts.push(row)
    previous = key
  }
  return starts
}
