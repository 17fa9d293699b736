import binary from '../kernels/generated/measure.ts'
import { instantiate } from '../kernels/instantiate.ts'
import { byteLengthOf, type Run } from '../tensor/tensor.ts'

interface Exports {
  hash(from: number, rows: number, length: number, hashes: number): void
}

const PIECE_BYTES = 2 ** 16

function createBench(): { exports: Exports; input: Uint8Array; state: Uint32Array } {
  const { exports, base, reserve } = instantiate<Exports>(binary)
  const { buffer } = reserve(PIECE_BYTES + 8)
  return { exports, input: new Uint8Array(buffer, base + 8, PIECE_BYTES), state: new Uint32Array(buffer, base, 2) }
}

let bench: ReturnType<typeof createBench> | undefined

/** 53 bits that only suggest which rows to compare: no verdict rests on two hashes being equal. */
export function hashRow(run: Run, row: number): number {
  if (run.kind !== 'tensors') return 0
  const { exports, input, state } = (bench ??= createBench())
  const size = byteLengthOf(run)
  state.fill(1)
  for (let start = row * size, end = start + size; start < end; start += PIECE_BYTES) {
    const piece = run.bytes.subarray(start, Math.min(end, start + PIECE_BYTES))
    input.set(piece)
    exports.hash(input.byteOffset, 1, piece.length, state.byteOffset)
  }
  return (state[1] >>> 11) * 2 ** 32 + state[0]
}
