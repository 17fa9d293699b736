// Section numbers are those of https://www.w3.org/TR/png-3/
import crc32 from 'crc-32'
import { decode as decodePng } from 'fast-png'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { concatBytes } from '../arrow/concat.ts'
import { exifOrientation } from './orientation.ts'
import { checkGeometry, damagedPicture, type Geometry, type DecodedImage, stretchGrey, textAt } from './picture.ts'
import { decodeBits } from './png-bits.ts'

const SIGNATURE_BYTES = 8
const [GREY, INDEXED] = [0, 3]
/** By colour type (6.1). A palette picture has one: its indices. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }

/** `plain` is the file with only the chunks that give values, so that a bad colour profile or comment cannot spoil it. */
function readChunks(bytes: Uint8Array): { plain: Uint8Array; data: Uint8Array[]; contents: Map<string, Uint8Array> } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const [kept, data] = [[bytes.subarray(0, SIGNATURE_BYTES)], [] as Uint8Array[]]
  const contents = new Map<string, Uint8Array>()
  for (let at = SIGNATURE_BYTES, type = ''; type !== 'IEND';) {
    // A length, a type, the data, and a checksum of the last two (5.3).
    const chunk = bytes.subarray(at, at + 12 + view.getUint32(at))
    type = textAt(chunk, 4, 4)
    at += chunk.length
    if (['eXIf', 'PLTE', 'tRNS'].includes(type)) contents.set(type, chunk.slice(8, -4))
    if (type === 'IDAT') data.push(chunk.subarray(8, -4))
    if (!['IHDR', 'IDAT', 'IEND'].includes(type)) continue
    if (crc32.buf(chunk.subarray(4, -4)) !== view.getInt32(at - 4)) throw damagedPicture('PNG')
    kept.push(chunk)
  }
  return { plain: concatBytes(kept), data, contents }
}

export function decode(input: Uint8Array): DecodedImage {
  const { plain, data, contents } = readChunks(input)
  // The header chunk comes first (11.2.1).
  const view = new DataView(plain.buffer, plain.byteOffset)
  const [width, height, depth, colour] = [view.getUint32(16), view.getUint32(20), plain[24], plain[25]]
  const dtype = depth === 16 ? 'uint16' : depth === 1 && colour === GREY ? 'bool' : 'uint8'
  const geometry: Geometry = { dtype, height, width, channels: CHANNELS[colour] }
  checkGeometry('PNG', geometry)
  if (depth < 8 && geometry.channels > 1) throw damagedPicture('PNG')

  const samples = depth < 8 ? decodeBits(plain, data, geometry) : bytesOf(decodePng(plain).data)
  const bytes = colour === GREY ? stretchGrey(samples, depth) : samples
  const palette = colour === INDEXED ? contents.get('PLTE') : undefined
  const colours = palette && { palette, opacities: contents.get('tRNS') }
  return { ...geometry, bytes, orientation: exifOrientation(contents.get('eXIf')), colours }
}
