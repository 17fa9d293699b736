import binary from '../../core/kernels/generated/inflate.ts'
import { instantiate, lender } from '../../core/kernels/instantiate.ts'
import { damaged, NO_BYTES, type StreamDecoder } from './codec.ts'

/** See assembly/inflate.ts. */
interface Inflate {
  state: WebAssembly.Global
  inflate(from: number, length: number, oldest: number, to: number, limit: number): number
}

const STATE_BYTES = 336
const ENDED = 3
const HISTORY_BYTES = 2 ** 15
const [INPUT_BYTES, OUTPUT_BYTES] = [2 ** 17, 2 ** 18]
/** More than the longest block header or match, so that a step always gets on and never runs off its buffers. */
const MARGIN = 1024
const MEMORY_BYTES = INPUT_BYTES + HISTORY_BYTES + OUTPUT_BYTES + 2 * MARGIN

const withInflate = lender(() => instantiate<Inflate>(binary))

/** `name` is what messages call the data. */
export function deflateDecoder(name = 'deflate'): StreamDecoder {
  /** Replaced whole, so that saving is free. */
  let state = { kernel: new Uint8Array(STATE_BYTES), history: NO_BYTES, ended: false }
  return {
    wanted: () => MARGIN,
    hasEnded: () => state.ended,
    step: (input) =>
      withInflate(MEMORY_BYTES, ({ exports, base, reserve }) => {
        const [heap, at] = [reserve(MEMORY_BYTES), exports.state.value as number]
        const piece = input.subarray(0, INPUT_BYTES)
        const oldest = base + INPUT_BYTES + MARGIN
        const start = oldest + state.history.length
        heap.set(state.kernel, at)
        heap.set(state.history, oldest)
        heap.set(piece, base)
        const end = exports.inflate(base, piece.length, oldest, start, start + OUTPUT_BYTES)
        if (end === 0) throw damaged(name)

        const fields = new Uint32Array(heap.buffer, at, 2)
        const [bit, ended] = [fields[0], fields[1] === ENDED]
        // A byte that is partly read comes again at the start of the next input.
        fields[0] = ended ? 0 : bit % 8
        const history = heap.slice(Math.max(oldest, end - HISTORY_BYTES), end)
        state = { kernel: heap.slice(at, at + STATE_BYTES), history, ended }
        return { used: ended ? Math.ceil(bit / 8) : Math.floor(bit / 8), output: heap.subarray(start, end) }
      }),
    save() {
      const saved = state
      return { bytes: HISTORY_BYTES, restore: () => (state = saved) }
    },
  }
}
