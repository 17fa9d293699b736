// libjpeg-turbo with its default settings, as in Pillow, so the values are the same to the last bit.
import { UserError } from '../../core/errors.ts'
import binary from '../../core/kernels/generated/jpeg-library.ts'
import { lender } from '../../core/kernels/instantiate.ts'
import { allocate, type CLibrary, copyIn, startLibrary } from './c-library.ts'
import { laterFrames } from './multi-picture.ts'
import { orientationOf, startsExif } from './orientation.ts'
import { checkGeometry, damagedPicture, type Geometry, type DecodedImage, textAt } from './picture.ts'

interface TurboJpeg extends CLibrary {
  tjInitDecompress(): number
  tjDestroy(handle: number): void
  tjDecompress2(handle: number, from: number, length: number, to: number, ...layout: number[]): number
}

/** TJPF_GRAY, TJPF_RGB and TJPF_CMYK of turbojpeg.h, by number of channels. */
const PIXEL_FORMATS: Record<number, number> = { 1: 6, 3: 0, 4: 11 }

// Markers, from table B.1 of ITU-T T.81.
const [APP1, START_OF_SCAN, END_OF_IMAGE] = [0xe1, 0xda, 0xd9]
const APP2 = 0xe2
const DCT_FRAMES = [0xc0, 0xc1, 0xc2, 0xc9, 0xca]
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xcb, 0xcd, 0xce, 0xcf]

const XMP_PREFIX = 'http://ns.adobe.com/xap/1.0/\0'
const MULTI_PICTURE_PREFIX = 'MPF\0'

interface Header {
  geometry: Geometry
  exif?: Uint8Array
  xmp?: Uint8Array
  /** Where the list of the file's pictures starts. */
  pictures?: number
  scan: number
}

const withTurboJpeg = lender(() => startLibrary<TurboJpeg>(binary))

/** What the segments before the first scan say, and where that scan starts. */
function readHeader(bytes: Uint8Array): Header {
  let geometry: Geometry | undefined
  const blocks: Pick<Header, 'exif' | 'xmp' | 'pictures'> = {}
  // Fill bytes and stray bytes may lie between segments.
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1]
    if (marker === 0xff || marker === 0) continue
    if (marker === START_OF_SCAN && geometry) return { geometry, ...blocks, scan: at }
    const data = bytes.subarray(at + 4, at + 2 + bytes[at + 2] * 256 + bytes[at + 3])
    if (marker === APP1 && startsExif(data)) blocks.exif ??= data
    if (marker === APP1 && textAt(data, 0, XMP_PREFIX.length) === XMP_PREFIX) blocks.xmp = data
    if (marker === APP2 && textAt(data, 0, 4) === MULTI_PICTURE_PREFIX) blocks.pictures = at + 8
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

export function decode(input: Uint8Array): DecodedImage[] {
  const header = readHeader(input)
  const later = header.pictures === undefined ? [] : laterFrames(input, header.pictures)
  const frames = [{ file: input, header }, ...later.map((file) => ({ file, header: readHeader(file) }))]
  for (const frame of frames) checkGeometry('JPEG', frame.header.geometry, frames.length)
  return frames.map((frame) => decodeFrame(frame.file, frame.header))
}

function decodeFrame(input: Uint8Array, { geometry, exif, xmp, scan }: Header): DecodedImage {
  const { height, width, channels } = geometry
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
  return { ...geometry, bytes, orientation: orientationOf(exif, xmp), colours: channels === 4 ? 'cmyk' : undefined }
}
