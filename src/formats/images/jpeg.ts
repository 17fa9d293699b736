// libjpeg-turbo with its default settings, as in Pillow, so the values are the same to the last bit.
import { UserError } from '../../core/errors.ts'
import binary from '../../core/kernels/generated/jpeg-library.ts'
import { lender } from '../../core/kernels/instantiate.ts'
import { allocate, type CLibrary, copyIn, startLibrary } from './c-library.ts'
import { exifOrientation, startsExif } from './orientation.ts'
import { checkGeometry, damagedPicture, type Geometry, type DecodedImage } from './picture.ts'

interface TurboJpeg extends CLibrary {
  tjInitDecompress(): number
  tjDestroy(handle: number): void
  tjDecompress2(handle: number, from: number, length: number, to: number, ...layout: number[]): number
}

/** TJPF_GRAY, TJPF_RGB and TJPF_CMYK of turbojpeg.h, by number of channels. */
const PIXEL_FORMATS: Record<number, number> = { 1: 6, 3: 0, 4: 11 }

// Markers, from table B.1 of ITU-T T.81.
const [APP1, START_OF_SCAN, END_OF_IMAGE] = [0xe1, 0xda, 0xd9]
const DCT_FRAMES = [0xc0, 0xc1, 0xc2, 0xc9, 0xca]
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xcb, 0xcd, 0xce, 0xcf]

const withTurboJpeg = lender(() => startLibrary<TurboJpeg>(binary))

/** What the segments before the first scan say, and where that scan starts. */
function readHeader(bytes: Uint8Array): { geometry: Geometry; exif?: Uint8Array; scan: number } {
  let geometry: Geometry | undefined
  let exif: Uint8Array | undefined
  // Fill bytes and stray bytes may lie between segments.
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1]
    if (marker === 0xff || marker === 0) continue
    if (marker === START_OF_SCAN && geometry) return { geometry, exif, scan: at }
    const data = bytes.subarray(at + 4, at + 2 + bytes[at + 2] * 256 + bytes[at + 3])
    if (marker === APP1 && startsExif(data)) exif ??= data
    if (OTHER_FRAMES.includes(marker) || (DCT_FRAMES.includes(marker) && data[0] === 12)) {
      throw new UserError('Lossless, hierarchical and 12-bit JPEG pictures are not supported')
    }
    if (DCT_FRAMES.includes(marker)) {
      geometry ??= {
        dtype: 'uint8',
        height: data[1] * 256 + data[2],
        width: data[3] * 256 + data[4],
        channels: data[5],
      }
    }
    at += 3 + data.length
  }
  throw damagedPicture('JPEG')
}

function hasEnd(bytes: Uint8Array, scan: number): boolean {
  return bytes.findLastIndex((byte, at) => byte === END_OF_IMAGE && bytes[at - 1] === 0xff) > scan
}

export function decode(input: Uint8Array): DecodedImage {
  const { geometry, exif, scan } = readHeader(input)
  const { height, width, channels } = geometry
  checkGeometry('JPEG', geometry)
  // libjpeg would fill the missing part with grey; Pillow refuses it too.
  if (!(channels in PIXEL_FORMATS) || !hasEnd(input, scan)) throw damagedPicture('JPEG')
  const length = height * width * channels
  const bytes = withTurboJpeg(input.length + length, (jpeg) => {
    const [from, to, handle] = [copyIn(jpeg, input), allocate(jpeg, length), jpeg.tjInitDecompress()]
    // An error throws. The status reports only warnings, which Pillow passes over as well.
    jpeg.tjDecompress2(handle, from, input.length, to, width, width * channels, height, PIXEL_FORMATS[channels], 0)
    const pixels = new Uint8Array(jpeg.memory.buffer, to, length).slice()
    jpeg.tjDestroy(handle)
    jpeg.free(from)
    jpeg.free(to)
    return pixels
  })
  // Adobe's programs store CMYK inverted, and Pillow takes every such file to be theirs.
  if (channels === 4) for (let at = 0; at < length; at++) bytes[at] ^= 255
  return { ...geometry, bytes, orientation: exifOrientation(exif), colours: channels === 4 ? 'cmyk' : undefined }
}
