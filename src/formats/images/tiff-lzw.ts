import { damagedPicture } from './picture.ts'

const [CLEAR, END, FIRST_FREE, CODES] = [256, 257, 258, 4096]

/** TIFF 6.0, section 13. It replaces geotiff's decoder, which never returns from some damaged strips. */
export function decodeLzw(input: Uint8Array, capacity: number): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array(capacity)
  // Entry `n` is the output of the code read `n - FIRST_FREE` codes after a clear, and the one byte after that.
  const starts = new Uint32Array(CODES + 1)
  let [written, next, bit] = [0, FIRST_FREE, 0]
  while (written < capacity) {
    // Codes widen one entry early.
    const width = Math.min(12, 32 - Math.clz32(next))
    if (bit + width > input.length * 8) break
    const at = Math.floor(bit / 8)
    const window = (input[at] << 16) | (input[at + 1] << 8) | input[at + 2]
    const code = (window >> (24 - width - (bit % 8))) & ((1 << width) - 1)
    bit += width
    if (code === END) break
    if (code === CLEAR) {
      next = FIRST_FREE
      continue
    }
    if (code >= next) throw damagedPicture('TIFF')
    if (next <= CODES) starts[next++] = written
    if (code < CLEAR) output[written++] = code
    else for (let from = starts[code]; from <= starts[code + 1]; from++) output[written++] = output[from]
  }
  return written < capacity ? output.slice(0, written) : output
}
