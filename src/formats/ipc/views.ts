import { elementsOf } from '../../core/tensor/dtype.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import type { BatchReader, StoredArray } from './batch.ts'
import { damaged } from './flatbuffer.ts'

// A string or binary view is four int32: a length, then either the value itself, or its first four bytes, the index
// of a buffer and an offset within that.
export const VIEW_BYTES = 16
export const INLINE_BYTES = 12

/** Values this close are read as one. */
const NEAR_BYTES = 2 ** 14
/** Gives each buffer a stretch of one address range, too far from the next for a cluster to span both. */
const BUFFER_STRIDE = 2 ** 33

interface Cluster {
  start: number
  end: number
  /** The indices of the spans within. */
  members: number[]
}

/** Groups spans, which may overlap and come in any order, so that each group is one read. Empty ones are left out. */
export function clustersOf(starts: ArrayLike<number>, sizes: ArrayLike<number>, gap: number): Cluster[] {
  const order: number[] = []
  for (let member = 0; member < starts.length; member++) if (sizes[member] > 0) order.push(member)
  const clusters: Cluster[] = []
  for (const member of order.sort((a, b) => starts[a] - starts[b])) {
    const start = starts[member]
    if (start < 0) throw damaged('a row has a negative offset')
    if (start > (clusters.at(-1)?.end ?? -Infinity) + gap) clusters.push({ start, end: start, members: [] })
    const cluster = clusters.at(-1)!
    cluster.end = Math.max(cluster.end, start + sizes[member])
    cluster.members.push(member)
  }
  return clusters
}

export function offsetsOf(sizes: ArrayLike<number>): Int32Array {
  const offsets = new Int32Array(sizes.length + 1)
  let total = 0
  for (let row = 0; row < sizes.length; row++) {
    if (sizes[row] < 0) throw damaged('a row has a negative length')
    offsets[row + 1] = total += sizes[row]
  }
  checkSize('A range of rows', total, LIMITS.tensorBytes)
  return offsets
}

export async function readByteViews(
  reader: BatchReader,
  array: StoredArray,
  first: number,
  head: ArrayData,
): Promise<Partial<ArrayData>> {
  const [viewBuffer, ...buffers] = array.buffers
  const views = await reader.bytes(viewBuffer, first * VIEW_BYTES, (first + head.length) * VIEW_BYTES)
  const words = elementsOf('int32', views)
  const sizes = new Int32Array(head.length).map((_, row) => (isValid(head, row) ? words[4 * row] : 0))
  const offsets = offsetsOf(sizes)
  const values = new Uint8Array(offsets[head.length])
  const addresses = new Float64Array(head.length)
  for (let row = 0; row < head.length; row++) {
    if (sizes[row] > INLINE_BYTES) {
      if (!buffers[words[4 * row + 2]] || words[4 * row + 3] < 0) throw damaged('a row points outside its buffers')
      addresses[row] = words[4 * row + 2] * BUFFER_STRIDE + words[4 * row + 3]
    } else {
      for (let byte = 0; byte < sizes[row]; byte++) values[offsets[row] + byte] = views[row * VIEW_BYTES + 4 + byte]
      sizes[row] = 0
    }
  }
  for (const { start, end, members } of clustersOf(addresses, sizes, NEAR_BYTES)) {
    const from = start % BUFFER_STRIDE
    const bytes = await reader.bytes(buffers[(start - from) / BUFFER_STRIDE], from, from + end - start)
    for (const row of members)
      values.set(bytes.subarray(addresses[row] - start, addresses[row] - start + sizes[row]), offsets[row])
  }
  return { offsets, values }
}
