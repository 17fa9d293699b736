import { bytesOf } from '../../../core/tensor/dtype.ts'
import { allocateNew, copyOf } from '../../../core/buffers/allocate.ts'
import { withHybrid } from '../kernel.ts'

/** A column's dictionary indices: `items` themselves, or what `table` gives for each. */
export interface Codes {
  items: Uint8Array | Uint16Array | Int32Array
  table?: Uint16Array
  bitWidth: number
}

/** The values of a dictionary-encoded page: the bit width, then the RLE and bit-packing hybrid of Encodings.md. */
export function encodeCodes(
  { items, table, bitWidth }: Codes,
  from: number,
  to: number,
  allocate = allocateNew,
): Uint8Array {
  // A group of eight takes at most its bits and one byte of header.
  const room = Math.ceil((to - from) / 8) * (bitWidth + 1) + 16
  const inputs = [bytesOf(items.subarray(from, to)), bytesOf(table ?? new Uint16Array())]
  return withHybrid(inputs, room, (kernel, heap, [source, tableAt, output]) => {
    heap[output] = bitWidth
    const end = kernel.encode(source, to - from, items.BYTES_PER_ELEMENT, table ? tableAt : 0, bitWidth, output + 1)
    return copyOf(heap.subarray(output, end >>> 0), allocate)
  })
}

const SCAN_ITEMS = 2 ** 18

/** The values that occur, in order; or null as soon as more than half of all possible ones do. */
export function usedValues(items: Uint8Array | Uint16Array): number[] | null {
  const width = items.BYTES_PER_ELEMENT
  const seen = new Uint8Array(256 ** width)
  let used: number[] = []
  for (let at = 0; at < items.length; at += SCAN_ITEMS) {
    const part = items.subarray(at, at + SCAN_ITEMS)
    withHybrid([seen, bytesOf(part)], 0, (kernel, heap, [seenAt, source]) => {
      kernel.mark(source, part.length, width, seenAt)
      seen.set(heap.subarray(seenAt, seenAt + seen.length))
    })
    used = []
    for (let value = 0; value < seen.length; value++) if (seen[value]) used.push(value)
    if (used.length > seen.length / 2) return null
  }
  return used
}
