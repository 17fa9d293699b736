import { UserError } from '../../core/errors.ts'
import { startsExif } from './orientation.ts'
import { damagedPicture, type Geometry, textAt } from './picture.ts'

/** From table B.1 of ITU-T T.81. */
export const Marker = {
  baseline: 0xc0,
  huffman: 0xc4,
  endOfImage: 0xd9,
  startOfScan: 0xda,
  quantisation: 0xdb,
  restartInterval: 0xdd,
  app0: 0xe0,
  app1: 0xe1,
  app2: 0xe2,
  app14: 0xee,
  app15: 0xef,
  comment: 0xfe,
}
const DCT_FRAMES = [0xc0, 0xc1, 0xc2, 0xc9, 0xca]
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xcb, 0xcd, 0xce, 0xcf]

const XMP_PREFIX = 'http://ns.adobe.com/xap/1.0/\0'
const MULTI_PICTURE_PREFIX = 'MPF\0'

export interface Segment {
  marker: number
  data: Uint8Array
}

export interface Header {
  geometry: Geometry
  /** Up to and with the first scan's. */
  segments: Segment[]
  exif?: Uint8Array
  xmp?: Uint8Array
  /** Where the list of the file's pictures starts. */
  pictures?: number
  scan: number
}

/** What the segments before the first scan say, and where that scan starts. */
export function readHeader(bytes: Uint8Array): Header {
  let geometry: Geometry | undefined
  const segments: Segment[] = []
  const blocks: Pick<Header, 'exif' | 'xmp' | 'pictures'> = {}
  // Fill bytes and stray bytes may lie between segments.
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1]
    if (marker === 0xff || marker === 0) continue
    const data = bytes.subarray(at + 4, at + 2 + bytes[at + 2] * 256 + bytes[at + 3])
    segments.push({ marker, data })
    if (marker === Marker.startOfScan && geometry) return { geometry, segments, ...blocks, scan: at }
    if (marker === Marker.app1 && startsExif(data)) blocks.exif ??= data
    if (marker === Marker.app1 && textAt(data, 0, XMP_PREFIX.length) === XMP_PREFIX) blocks.xmp = data
    if (marker === Marker.app2 && textAt(data, 0, 4) === MULTI_PICTURE_PREFIX) blocks.pictures = at + 8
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
