import { BrotliDecStream, BrotliStreamResultCode, initSync } from 'brotli-dec-wasm/web'
import binary from '../../core/kernels/generated/brotli-library.ts'
import { compile } from '../../core/kernels/instantiate.ts'
import { damaged } from './codec.ts'

/** The library copies its input and output on each call, so large pages pass through in pieces. */
const PIECE_BYTES = 2 ** 22

initSync({ module: compile(binary) })

export function decompressBrotli(input: Uint8Array, outputLength: number): Uint8Array {
  const output = new Uint8Array(outputLength)
  const stream = new BrotliDecStream()
  try {
    for (let read = 0, written = 0; ;) {
      const room = Math.min(PIECE_BYTES, outputLength - written + 1)
      const result = stream.decompress(input.subarray(read, read + PIECE_BYTES), room)
      const { buf: piece, code, input_offset: used } = result
      result.free()
      output.set(piece, written)
      read += used
      written += piece.length
      if (code === BrotliStreamResultCode.ResultSuccess && written === outputLength) return output
      if (code === BrotliStreamResultCode.ResultSuccess || used + piece.length === 0) throw damaged('brotli')
    }
  } catch {
    throw damaged('brotli')
  } finally {
    stream.free()
  }
}
