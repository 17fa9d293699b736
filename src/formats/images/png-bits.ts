// PNG samples of under 8 bits. Section numbers are those of https://www.w3.org/TR/png-3/
import { decode } from 'fast-png'
import { unzlibSync, zlibSync } from 'fflate'
import { concatBytes } from '../arrow/concat.ts'
import { damagedPicture, type Geometry, viewOf } from './picture.ts'
import { plainFile } from './png-chunks.ts'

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

/** fast-png 8 misreads such samples when they are interlaced, so it is given each pass as a plain picture. */
function unfilter(header: Uint8Array, rows: Uint8Array, width: number, height: number): ArrayLike<number> {
  const own = Uint8Array.from(header).fill(0, 12)
  viewOf(own).setUint32(0, width)
  viewOf(own).setUint32(4, height)
  return decode(plainFile(own, [zlibSync(rows, { level: 0 })])).data
}

/** A byte for each sample, from the contents of the header and data chunks. */
export function decodeBits(header: Uint8Array, data: Uint8Array[], { height, width }: Geometry): Uint8Array {
  const [depth, , , , interlaced] = header.subarray(8)
  const [samples, mask] = [new Uint8Array(height * width), 2 ** depth - 1]
  let rest = unzlibSync(concatBytes(data))
  for (const [left, top, across, down] of interlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)]
    if (columns <= 0 || rows <= 0) continue
    // Each row is a filter type, then samples packed from the high bit down (7.2).
    const rowBytes = Math.ceil((columns * depth) / 8)
    const length = rows * (1 + rowBytes)
    if (length > rest.length) throw damagedPicture('PNG')
    const packed = unfilter(header, rest.subarray(0, length), columns, rows)
    rest = rest.subarray(length)
    for (let y = 0; y < rows; y++) {
      for (let at = (top + y * down) * width + left, bit = 0; bit < columns * depth; at += across, bit += depth) {
        samples[at] = (packed[y * rowBytes + (bit >>> 3)] >> (8 - depth - (bit & 7))) & mask
      }
    }
  }
  return samples
}
