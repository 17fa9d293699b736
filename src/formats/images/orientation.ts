import { gather } from '../../core/kernels/gather.ts'
import { flip, makeView, transpose } from '../../core/tensor/view.ts'
import { type DecodedImage, textAt } from './picture.ts'

const ORIENTATION_TAG = 0x0112
const EXIF_PREFIX = 'Exif\0\0'

/** For each orientation, the dimensions to reverse; from 5 on, after swapping rows with columns (EXIF 2.3, 4.6.4). */
const FLIPS: Record<number, number[]> = { 2: [1], 3: [0, 1], 4: [0], 5: [], 6: [1], 7: [0, 1], 8: [0] }

export function startsExif(bytes: Uint8Array): boolean {
  return textAt(bytes, 0, EXIF_PREFIX.length) === EXIF_PREFIX
}

/** The orientation in an EXIF block, which is laid out as a TIFF file. A damaged block does not spoil its picture. */
export function exifOrientation(block: Uint8Array | undefined): number {
  const exif = block && startsExif(block) ? block.subarray(EXIF_PREFIX.length) : block
  if (!exif || exif.length < 8) return 1
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length)
  const littleEndian = textAt(exif, 0, 2) === 'II'
  const directory = view.getUint32(4, littleEndian)
  const entries = directory + 2 <= exif.length ? view.getUint16(directory, littleEndian) : 0
  const end = Math.min(exif.length, directory + 2 + 12 * entries)
  for (let at = directory + 2; at + 12 <= end; at += 12) {
    if (view.getUint16(at, littleEndian) === ORIENTATION_TAG) return view.getUint16(at + 8, littleEndian)
  }
  return 1
}

export function upright(picture: DecodedImage): DecodedImage {
  const { dtype, height, width, channels, orientation } = picture
  const flips = FLIPS[orientation]
  if (!flips) return picture
  const stored = makeView(dtype, [height, width, channels])
  const view = flips.reduce(
    (turned, dim) => flip(turned, dim),
    orientation >= 5 ? transpose(stored, [1, 0, 2]) : stored,
  )
  return { ...picture, height: view.shape[0], width: view.shape[1], bytes: gather(picture.bytes, view), orientation: 1 }
}
