// Memory that the gather kernel can address, so that a gather within it needs no copy in or out.
import { type Axis, stepCount, walk } from './axes.ts'
import binary from './generated/gather.ts'
import { instantiate, type Kernel } from './instantiate.ts'
import { chooseMove, type GatherKernels, PATTERN_BYTES } from './moves.ts'

const TABLE_ENTRIES = 4096
/** The kernel may read and write this far beyond the bytes that it is given. */
const MARGIN = 256
/** With less work for each step, filling the table costs more than copying tiles. */
const LEAST_STEP_BYTES = 256

const kernels = new WeakMap<ArrayBufferLike, Kernel<GatherKernels>>()

export function kernelMemory(length: number): Uint8Array {
  const kernel = instantiate<GatherKernels>(binary)
  const start = PATTERN_BYTES + 8 * TABLE_ENTRIES + MARGIN
  const heap = kernel.reserve(start + length + MARGIN)
  kernels.set(heap.buffer, kernel)
  return heap.subarray(kernel.base + start, kernel.base + start + length)
}

/**
 * Fills `result`, and spoils up to 16 bytes after it. False, with nothing done, unless both arrays lie in one
 * `kernelMemory` and the move keeps to nearby bytes.
 */
export function gatherInPlace(
  bytes: Uint8Array,
  start: number,
  axes: Axis[],
  size: number,
  result: Uint8Array,
): boolean {
  const kernel = bytes.buffer === result.buffer && kernels.get(bytes.buffer)
  if (!kernel) return false
  const move = chooseMove(axes, size)
  if (move.reach > MARGIN || result.length < LEAST_STEP_BYTES * stepCount(move.outer)) return false

  const { base, exports, reserve } = kernel
  const table = new Int32Array(bytes.buffer, base + PATTERN_BYTES, 2 * TABLE_ENTRIES)
  reserve(0).set(move.pattern, base)
  let filled = 0
  const run = (): void => {
    move.run(exports, base, table.byteOffset, filled / 2)
    filled = 0
  }
  walk(move.outer, bytes.byteOffset + start + move.from, result.byteOffset + move.to, (from, to) => {
    table[filled++] = from
    table[filled++] = to
    if (filled === table.length) run()
  })
  run()
  return true
}
