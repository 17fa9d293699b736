import binary from '../../core/kernels/generated/lz.ts'
import { instantiate, lender } from '../../core/kernels/instantiate.ts'
import type { Allocate } from '../../core/buffers/allocate.ts'
import { copyOut, damaged } from './codec.ts'
import { decodeSparse } from './snappy-elements.ts'

interface Lz {
  snappyDecompress(from: number, length: number, to: number, capacity: number): number
  lz4Decompress(from: number, length: number, to: number, capacity: number, history: number): number
  snappyCompress(from: number, length: number, to: number): number
  lz4Compress(from: number, length: number, to: number): number
}

/** The kernels read and write a little past the end of each buffer. */
export const SLACK = 64

/** Less is copied in no time. */
const LONG_BYTES = 2 ** 15

export const withLz = lender(() => instantiate<Lz>(binary))

/** What the function `name` wrote after `prefix`, as a view that is valid until the next call; null if it refused the input. */
function run(name: keyof Lz, input: Uint8Array, capacity: number, prefix: number[] = []): Uint8Array | null {
  const bytes = input.length + capacity + 2 * SLACK
  return withLz(bytes, (kernel) => {
    const heap = kernel.reserve(bytes)
    const start = kernel.base + input.length + SLACK
    const to = start + prefix.length
    heap.set(input, kernel.base)
    if (prefix.length > 0) heap.set(prefix, start)
    const written = kernel.exports[name](kernel.base, input.length, to, capacity, 0)
    return written === -1 ? null : heap.subarray(start, to + (written >>> 0))
  })
}

/** Above the worst growth of either format. */
function bound(length: number): number {
  return length + Math.ceil(length / 6) + 32
}

export function decompressSnappy(input: Uint8Array, outputLength: number, allocate?: Allocate): Uint8Array {
  // The data starts with its decompressed length, as a varint.
  let declared = 0
  let at = 0
  for (let scale = 1; at < 5 && (at === 0 || input[at - 1] >= 128); scale *= 128)
    declared += (input[at++] & 127) * scale
  const fits = input[at - 1] < 128 && declared === outputLength
  const sparse = fits && input.length > LONG_BYTES && decodeSparse(input.subarray(at), outputLength, allocate)
  if (sparse) return sparse
  const output = fits ? borrowSnappyElements(input.subarray(at), outputLength) : null
  if (output?.length !== outputLength) throw damaged('snappy')
  return copyOut(output, allocate)
}

/** Of snappy data without its leading length. Valid until the next call; null if it is invalid or gives more. */
export function borrowSnappyElements(input: Uint8Array, capacity: number): Uint8Array | null {
  return run('snappyDecompress', input, capacity)
}

export function compressSnappy(input: Uint8Array): Uint8Array {
  const header: number[] = []
  let rest = input.length
  for (; rest >= 128; rest >>>= 7) header.push((rest & 127) | 128)
  return copyOut(run('snappyCompress', input, bound(input.length), [...header, rest])!)
}

export function decompressLz4(input: Uint8Array, outputLength: number, allocate?: Allocate): Uint8Array {
  const output = run('lz4Decompress', input, outputLength)
  if (output?.length !== outputLength) throw damaged('LZ4')
  return copyOut(output, allocate)
}

/** Valid until the next call. */
export function borrowLz4Block(input: Uint8Array): Uint8Array {
  return run('lz4Compress', input, bound(input.length))!
}

export function compressLz4(input: Uint8Array): Uint8Array {
  return copyOut(borrowLz4Block(input))
}
