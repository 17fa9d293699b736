import binary from '../../core/kernels/generated/png.ts'
import { instantiate, lender } from '../../core/kernels/instantiate.ts'
import { viewOf } from './picture.ts'

/** See `core/kernels/assembly/png.ts`. */
interface Exports {
  filter(from: number, rows: number, rowBytes: number, pixelBytes: number, to: number): void
  adler32(before: number, from: number, length: number): number
  deflate(from: number, length: number, isLast: boolean, matches: number, to: number): number
}

/** Rows are compressed about this many bytes at a time, which stay in the processor's cache. */
const STRIP_BYTES = 2 ** 17
/** More than a block's header, and than the kernel reads or writes beyond a buffer. */
const SLACK = 1024
/** RFC 1950: DEFLATE with a window of 32 kB, compressed for speed. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01)

const withKernel = lender(() => instantiate<Exports>(binary))

/** The parts of a PNG's zlib stream. Each byte is predicted from the pixel before, unless `pixelBytes` is 0. */
export function compressRows(samples: Uint8Array, height: number, pixelBytes: number): Uint8Array[] {
  const rowBytes = samples.length / height
  const stripRows = Math.min(height, Math.ceil(STRIP_BYTES / rowBytes))
  const room = (stripRows + 1) * (rowBytes + 1) + SLACK
  return withKernel(5 * room, ({ exports, base, reserve }) => {
    const heap = reserve(5 * room)
    const [above, filtered, matches, output] = [0, 1, 2, 3].map((place) => base + place * room)
    const parts: Uint8Array[] = [ZLIB_HEADER]
    let checksum = 1
    heap.fill(0, above, above + rowBytes)
    for (let row = 0; row < height; row += stripRows) {
      const rows = Math.min(stripRows, height - row)
      const length = rows * (rowBytes + 1)
      heap.set(
        samples.subarray(Math.max(row - 1, 0) * rowBytes, (row + rows) * rowBytes),
        row ? above : above + rowBytes,
      )
      exports.filter(above + rowBytes, rows, rowBytes, pixelBytes, filtered)
      checksum = exports.adler32(checksum, filtered, length)
      parts.push(heap.slice(output, exports.deflate(filtered, length, row + rows === height, matches, output) >>> 0))
    }
    const trailer = new Uint8Array(4)
    viewOf(trailer).setInt32(0, checksum)
    return [...parts, trailer]
  })
}
