import type { Dictionary } from 'apache-arrow'
import type { ArrayData } from '../arrow/array.ts'
import { type DataType, Type } from 'apache-arrow'
import { LARGE_LIST_VIEW, layoutOf, LIST_VIEW } from '../arrow/types.ts'
import type { ByteSource } from '../sources/source.ts'
import { type Block, recordBatchOf } from './directory.ts'
import * as fb from './fb.ts'
import { damaged, toCount } from './flatbuffer.ts'
import { decodeMessage } from './message.ts'

/** One buffer as stored, which may be compressed. `offset` is within the batch's body. */
export interface StoredBuffer {
  offset: number
  length: number
}

/** One array of a batch, still in the file. */
export interface StoredArray {
  type: DataType
  length: number
  validity: StoredBuffer | null
  /** The buffers that follow the validity, in the format's order. */
  buffers: StoredBuffer[]
  children: StoredArray[]
}

export interface StoredBatch {
  block: Block
  columns: StoredArray[]
  /** The body is at `bodyOffset` of this: the file, or the bytes of a small batch. */
  source: ByteSource
  bodyOffset: number
}

export function isByteView(type: DataType): boolean {
  return type.typeId === Type.BinaryView || type.typeId === Type.Utf8View
}

export function isListView(type: DataType): boolean {
  return type.typeId === LIST_VIEW || type.typeId === LARGE_LIST_VIEW
}

/** By "Buffer Listing for Each Layout" in the columnar format, leaving out the validity and the variadic buffers. */
function bufferCount(type: DataType): number {
  if (isByteView(type)) return 1
  if (isListView(type)) return 2
  const { kind } = layoutOf(type)
  if (kind === 'bytes' || kind === 'denseUnion') return 2
  return kind === 'null' || kind === 'struct' || kind === 'fixedList' || kind === 'runEnd' ? 0 : 1
}

/** A header lists the nodes and buffers of all arrays, flattened depth first. */
export function decodeColumns(header: Uint8Array, block: Block, types: DataType[]): StoredArray[] {
  const message = decodeMessage(header)
  const batch = recordBatchOf(message)
  const mismatch = (): Error => damaged('a batch does not match the schema')
  let [nodes, buffers, views] = [0, 0, 0]

  function nextBuffer(): StoredBuffer {
    if (buffers >= batch.buffersLength()) throw mismatch()
    const buffer = batch.buffers(buffers++)!
    const [offset, length] = [
      toCount(buffer.offset(), "a buffer's position"),
      toCount(buffer.length(), "a buffer's size"),
    ]
    if (length > 0 && offset + length > block.bodyLength) throw damaged('a buffer lies outside its batch')
    return { offset, length }
  }

  function variadicCount(): number {
    if (views >= batch.variadicBufferCountsLength()) throw mismatch()
    return toCount(batch.variadicBufferCounts(views++)!, 'a count of buffers')
  }

  function nextArray(type: DataType): StoredArray {
    if (nodes >= batch.nodesLength()) throw mismatch()
    const node = batch.nodes(nodes++)!
    const { kind } = layoutOf(type)
    // Unions lost their validity in version 5 of the metadata.
    const isUnion = kind === 'sparseUnion' || kind === 'denseUnion'
    const hasValidity = isUnion ? message.version() < fb.MetadataVersion.V5 : kind !== 'null' && kind !== 'runEnd'
    const validity = hasValidity ? nextBuffer() : null
    const own: StoredBuffer[] = []
    const count = bufferCount(type) + (isByteView(type) ? variadicCount() : 0)
    while (own.length < count) own.push(nextBuffer())
    return {
      type,
      length: toCount(node.length(), "an array's length"),
      validity: node.nullCount() > 0 ? validity : null,
      buffers: own,
      children: kind === 'dictionary' ? [] : (type.children ?? []).map((field) => nextArray(field.type)),
    }
  }

  const columns = types.map(nextArray)
  if (nodes !== batch.nodesLength() || columns.some((column) => column.length !== block.rows)) throw mismatch()
  return columns
}

/** Access to one batch, for one request. */
export interface BatchReader {
  /** A range of a buffer's bytes, decompressed. */
  bytes(buffer: StoredBuffer, start: number, end: number): Promise<Uint8Array>
  /** Of the whole buffer, decompressed. */
  length(buffer: StoredBuffer): Promise<number>
  dictionary(type: Dictionary): Promise<ArrayData>
}
