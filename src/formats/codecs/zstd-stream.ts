// zstddec's own streaming wrapper never returns from damaged input, so its build of libzstd is called directly.
import binary from '../../core/kernels/generated/zstd-stream-library.ts'
import { compile } from '../../core/kernels/instantiate.ts'
import { damaged, type StreamDecoder } from './codec.ts'

interface Zstd {
  memory: WebAssembly.Memory
  malloc(bytes: number): number
  free(address: number): void
  ZSTD_createDCtx(): number
  ZSTD_decompressStream(context: number, outBuffer: number, inBuffer: number): number
}

/** The size of a zstd block. */
const PIECE_BYTES = 2 ** 17
/** ZSTD_inBuffer and ZSTD_outBuffer are each an address, a size and a position. */
const BUFFER_STRUCT_BYTES = 12

const imports = { env: { emscripten_notify_memory_growth() {} } }
const zstd = new WebAssembly.Instance(compile(binary), imports).exports as unknown as Zstd
const structs = zstd.malloc(2 * BUFFER_STRUCT_BYTES)
const [from, to] = [zstd.malloc(PIECE_BYTES), zstd.malloc(PIECE_BYTES)]
const context = zstd.ZSTD_createDCtx()

/** All the memory in use. libzstd allocates only its window after the above, so a new block lands beyond the rest. */
function copyMemory(): Uint8Array {
  const end = zstd.malloc(PIECE_BYTES)
  zstd.free(end)
  return new Uint8Array(zstd.memory.buffer, 0, end).slice()
}

const pristine = copyMemory()

/** A browser allows few WebAssembly memories, so decoders take turns in one. The others' states wait as copies. */
let resident: { waiting: Uint8Array | null } | null = null

export function zstdDecoder(): StreamDecoder {
  const state: { waiting: Uint8Array | null } = { waiting: pristine }
  let ended = false

  function moveIn(): void {
    if (!state.waiting) return
    if (resident) resident.waiting ??= copyMemory()
    new Uint8Array(zstd.memory.buffer).set(state.waiting)
    state.waiting = null
    resident = state
  }

  return {
    wanted: () => 1,
    hasEnded: () => ended,
    step(input) {
      moveIn()
      const piece = input.subarray(0, PIECE_BYTES)
      new Uint8Array(zstd.memory.buffer).set(piece, from)
      new Uint32Array(zstd.memory.buffer, structs).set([from, piece.length, 0, to, PIECE_BYTES, 0])
      const pending = zstd.ZSTD_decompressStream(context, structs + BUFFER_STRUCT_BYTES, structs)
      if (pending < 0) throw damaged('zstd')
      ended = pending === 0
      const [, , used, , , written] = new Uint32Array(zstd.memory.buffer, structs, 6)
      return { used, output: new Uint8Array(zstd.memory.buffer, to, written) }
    },
    save() {
      const saved = state.waiting ?? copyMemory()
      const hadEnded = ended
      const restore = (): void => {
        state.waiting = saved
        ended = hadEnded
      }
      return { bytes: saved.length, restore }
    },
  }
}
