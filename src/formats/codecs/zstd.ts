import { UserError } from '../../core/errors.ts'
import binary from '../../core/kernels/generated/zstd-library.ts'
import { compile, lender } from '../../core/kernels/instantiate.ts'
import type { Allocate } from '../../core/buffers/allocate.ts'
import { formatBytes } from '../../core/text/format.ts'
import { copyOut, damaged } from './codec.ts'

/** pyarrow's default, and the fastest of the ordinary levels. */
const LEVEL = 1
/** The maximum that the binary declares. */
const MOST_MEMORY = 2 ** 31

/** Returns the number of bytes written, or -1. */
type Transform = (to: number, capacity: number, from: number, length: number, level: number) => number

interface Zstd {
  memory: WebAssembly.Memory
  malloc(bytes: number): number
  free(address: number): void
  compress: Transform
  decompress: Transform
}

/** The binary's names are minified; dist/wasm-zstd.js of the pinned @foxglove/wasm-zstd gives their meanings. */
function startZstd(): Zstd {
  const resizeHeap = (bytes: number): boolean => {
    const fits = bytes >>> 0 <= MOST_MEMORY
    if (fits) memory.grow(Math.ceil(((bytes >>> 0) - memory.buffer.byteLength) / 2 ** 16))
    return fits
  }
  const memcpy = (to: number, from: number, length: number): void =>
    void new Uint8Array(memory.buffer).copyWithin(to, from, from + length)
  const { exports } = new WebAssembly.Instance(compile(binary), { a: { a: resizeHeap, b: memcpy } })
  const memory = exports.c as WebAssembly.Memory
  const runConstructors = exports.d as () => void
  runConstructors()
  return { memory, malloc: exports.f, free: exports.g, compress: exports.i, decompress: exports.j } as Zstd
}

const withZstd = lender(startZstd)

/** Null if zstd refused the input. */
function run(
  name: 'compress' | 'decompress',
  input: Uint8Array,
  capacity: number,
  allocate?: Allocate,
): Uint8Array | null {
  const bytes = input.length + capacity
  return withZstd(bytes, (zstd) => {
    const from = bytes < MOST_MEMORY ? zstd.malloc(bytes) : 0
    if (from === 0) throw new UserError(`A zstd block of ${formatBytes(capacity)} is too large to ${name}`)
    const to = from + input.length
    new Uint8Array(zstd.memory.buffer).set(input, from)
    const written = zstd[name](to, capacity, from, input.length, LEVEL)
    const output = written < 0 ? null : copyOut(new Uint8Array(zstd.memory.buffer, to, written), allocate)
    zstd.free(from)
    return output
  })
}

export function decompressZstd(input: Uint8Array, outputLength: number, allocate?: Allocate): Uint8Array {
  const output = run('decompress', input, outputLength, allocate)
  if (output?.length !== outputLength) throw damaged('zstd')
  return output
}

export function compressZstd(input: Uint8Array): Uint8Array {
  // At least ZSTD_COMPRESSBOUND of zstd.h, so only a lack of memory can fail it.
  const output = run('compress', input, input.length + (input.length >>> 8) + 64)
  if (!output) throw new UserError(`A zstd block of ${formatBytes(input.length)} is too large to compress`)
  return output
}
