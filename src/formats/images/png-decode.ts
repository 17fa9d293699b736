// Section numbers are those of https://www.w3.org/TR/png-3/
import { decode as decodePng } from 'fast-png'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { checkGeometry, damagedPicture, type Geometry, type DecodedImage, stretchGrey, viewOf } from './picture.ts'
import { animate } from './png-animation.ts'
import { decodeBits } from './png-bits.ts'
import { plainFile, pngOrientation, readChunks } from './png-chunks.ts'

const [GREY, TRUE_COLOUR, INDEXED] = [0, 2, 3]
/** By colour type (6.1). A palette picture has one: its indices. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }

/** From the contents of the header chunk (11.2.1). */
function geometryOf(header: Uint8Array): Geometry {
  const view = viewOf(header)
  const [depth, colour] = header.subarray(8)
  const dtype = depth === 16 ? 'uint16' : depth === 1 && colour === GREY ? 'bool' : 'uint8'
  const geometry: Geometry = { dtype, height: view.getUint32(4), width: view.getUint32(0), channels: CHANNELS[colour] }
  checkGeometry('PNG', geometry)
  if (depth < 8 && geometry.channels > 1) throw damagedPicture('PNG')
  return geometry
}

function decodeSamples(header: Uint8Array, data: Uint8Array[]): Uint8Array {
  const geometry = geometryOf(header)
  const [depth, colour] = header.subarray(8)
  const samples = depth < 8 ? decodeBits(header, data, geometry) : bytesOf(decodePng(plainFile(header, data)).data)
  return colour === GREY ? stretchGrey(samples, depth) : samples
}

export function decode(input: Uint8Array): DecodedImage[] {
  const chunks = readChunks(input)
  const all = (name: string): Uint8Array[] => chunks.filter(({ type }) => type === name).map(({ data }) => data)
  const [header] = all('IHDR')
  const colour = header[9]
  const transparency = all('tRNS').at(0)?.slice()
  const palette = colour === INDEXED ? all('PLTE').at(0)?.slice() : undefined
  const geometry = geometryOf(header)
  const hasKey = (colour === GREY || colour === TRUE_COLOUR) && transparency?.length === 2 * geometry.channels
  const picture = {
    ...geometry,
    orientation: pngOrientation(chunks),
    colours: palette && { palette, opacities: transparency },
    clear: hasKey
      ? Array.from({ length: geometry.channels }, (_, at) => viewOf(transparency).getUint16(2 * at))
      : undefined,
  }
  const frames = all('acTL').length > 0 ? animate(picture, chunks, decodeSamples) : [decodeSamples(header, all('IDAT'))]
  return frames.map((bytes) => ({ ...picture, bytes }))
}
