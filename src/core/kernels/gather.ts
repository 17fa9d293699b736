import { itemSize } from '../tensor/dtype.ts'
import { allocateNew } from '../buffers/allocate.ts'
import { byteLengthOf } from '../tensor/tensor.ts'
import type { View } from '../tensor/view.ts'
import { type Axis, axesOf, stepCount, walk } from './axes.ts'
import binary from './generated/gather.ts'
import { gatherInPlace } from './in-place.ts'
import { instantiate, type Kernel } from './instantiate.ts'
import { chooseMove, type GatherKernels, PATTERN_BYTES } from './moves.ts'
import { chooseTile, type Runs, walkTiles } from './tile.ts'

/** Runs this long are copied straight to the result. */
const LONG_RUN = 512
/** Runs this short are copied by a loop, which is quicker than making a subarray. */
const SHORT_RUN = 24

let kernel: Kernel<GatherKernels> | undefined

/** The elements of a bounds-checked view in row-major order. Shares `bytes` where nothing has to move. */
export function gather(bytes: Uint8Array, view: View, allocate = allocateNew): Uint8Array {
  const [size, length] = [itemSize(view.dtype), byteLengthOf(view)]
  if (length === 0) return bytes.subarray(0, 0)
  const { axes, start } = axesOf(view)
  const inner = axes.at(-1)
  const run = inner?.from === size && !inner.picks ? inner.size * size : size
  if (run === length) return bytes.subarray(start, start + length)

  const result = allocate(length, size)
  if (run >= LONG_RUN) copyRuns({ axes: axes.slice(0, -1), bytes: run }, bytes, start, result, 0)
  else if (!gatherInPlace(bytes, start, axes, size, result)) gatherTiles(bytes, start, axes, size, result)
  return result
}

function copyRuns({ axes, bytes }: Runs, source: Uint8Array, start: number, target: Uint8Array, at: number): void {
  walk(axes, start, at, (from, to) => {
    if (bytes > SHORT_RUN) target.set(source.subarray(from, from + bytes), to)
    else for (let byte = 0; byte < bytes; byte++) target[to + byte] = source[from + byte]
  })
}

function gatherTiles(bytes: Uint8Array, start: number, axes: Axis[], size: number, result: Uint8Array): void {
  const tile = chooseTile(axes, size)
  const move = chooseMove(tile.axes, size)
  const { base, exports, reserve } = (kernel ??= instantiate<GatherKernels>(binary))

  // The last vector of a row may read up to a row's length beyond either end of the input, and write 16 bytes too many.
  const margin = Math.ceil(tile.inputBytes / 64) * 64 + 64
  const table = base + PATTERN_BYTES
  const input = Math.ceil((table + 8 * stepCount(move.outer)) / 64) * 64 + margin
  const output = input + margin
  const heap = reserve(output + Math.max(margin, tile.outputBytes) + 64 - base)

  heap.set(move.pattern, base)
  const entries = new Int32Array(heap.buffer, table)
  let filled = 0
  walk(move.outer, input - tile.load.lowest + move.from, output + move.to, (from, to) => {
    entries[filled++] = from
    entries[filled++] = to
  })

  walkTiles(axes, tile, start, (from, to) => {
    copyRuns(tile.load, bytes, from + tile.load.lowest, heap, input)
    move.run(exports, base, table, filled / 2)
    copyRuns(tile.store, heap, output, result, to)
  })
}
