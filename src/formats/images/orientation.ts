import { gather } from '../../core/kernels/gather.ts'
import { flip, makeView, transpose } from '../../core/tensor/view.ts'
import { type DecodedImage, textAt } from './picture.ts'
import { findTag } from './tags.ts'

const ORIENTATION_TAG = 0x0112
const EXIF_PREFIX = 'Exif\0\0'

/** For each orientation, the dimensions to reverse; from 5 on, after swapping rows with columns (EXIF 2.3, 4.6.4). */
const FLIPS: Record<number, number[]> = { 2: [1], 3: [0, 1], 4: [0], 5: [], 6: [1], 7: [0, 1], 8: [0] }

export function startsExif(bytes: Uint8Array): boolean {
  return textAt(bytes, 0, EXIF_PREFIX.length) === EXIF_PREFIX
}

/** As in Pillow, XMP counts only where EXIF has no orientation. A damaged block does not spoil its picture. */
export function orientationOf(exif: Uint8Array | undefined, xmp: Uint8Array | undefined): number {
  const tags = exif && startsExif(exif) ? exif.subarray(EXIF_PREFIX.length) : exif
  const tag = tags && findTag(tags, ORIENTATION_TAG)
  if (tag) return tag.value
  return Number((xmp && /tiff:Orientation(?:="|>)(\d)/.exec(new TextDecoder().decode(xmp))?.[1]) ?? 1)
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
