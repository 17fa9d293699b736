// PNG samples of under 8 bits. Section numbers are those of https://www.w3.org/TR/png-3/
import { decode } from 'fast-png'
import { unzlibSync, zlibSync } from 'fflate'
import { concatBytes } from '../arrow/concat.ts'
import { damagedPicture, type Geometry } from './picture.ts'

/** Which pixels a pass holds: its first column and row, and its steps across and down (8.2). */
type Pass = [x: number, y: number, across: number, down: number]

const ADAM7: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

/** The signature and the header chunk. */
const HEAD_BYTES = 33

/** fast-png 8 misreads such samples when they are interlaced, so it is given each pass as a plain picture. */
function unfilter(file: Uint8Array, rows: Uint8Array, width: number, height: number): ArrayLike<number> {
  const data = zlibSync(rows, { level: 0 })
  const ascii = new TextEncoder()
  const [before, after] = [ascii.encode('\0\0\0\0IDAT'), ascii.encode('\0\0\0\0\0\0\0\0IEND\0\0\0\0')]
  const pass = concatBytes([file.subarray(0, HEAD_BYTES), before, data, after])
  const view = new DataView(pass.buffer, pass.byteOffset)
  view.setUint32(16, width)
  view.setUint32(20, height)
  view.setUint8(28, 0)
  view.setUint32(HEAD_BYTES, data.length)
  return decode(pass).data
}

/** A byte for each sample, from the file and the contents of its data chunks. */
export function decodeBits(file: Uint8Array, data: Uint8Array[], { height, width }: Geometry): Uint8Array {
  const [depth, , , , interlaced] = file.subarray(24, 29)
  const [samples, mask] = [new Uint8Array(height * width), 2 ** depth - 1]
  let rest = unzlibSync(concatBytes(data))
  for (const [left, top, across, down] of interlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)]
    if (columns <= 0 || rows <= 0) continue
    // Each row is a filter type, then samples packed from the high bit down (7.2).
    const rowBytes = Math.ceil((columns * depth) / 8)
    const length = rows * (1 + rowBytes)
    if (length > rest.length) throw damagedPicture('PNG')
    const packed = unfilter(file, rest.subarray(0, length), columns, rows)
    rest = rest.subarray(length)
    for (let y = 0; y < rows; y++) {
      for (let at = (top + y * down) * width + left, bit = 0; bit < columns * depth; at += across, bit += depth) {
        samples[at] = (packed[y * rowBytes + (bit >>> 3)] >> (8 - depth - (bit & 7))) & mask
      }
    }
  }
  return samples
}
