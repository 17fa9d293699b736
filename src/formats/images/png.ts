// Section numbers are those of https://www.w3.org/TR/png-3/
import { swapBytes } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { Colours, Tensor } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import { concatBytes } from '../arrow/concat.ts'
import { viewOf } from './picture.ts'
import { type Chunk, writeChunks } from './png-chunks.ts'
import { compressRows } from './png-data.ts'

/** By the number of channels, less one (6.1). */
const COLOUR_TYPES = [0, 4, 2, 6]
const INDEXED = 3

/** PNG packs one-bit samples from the high bit down, and starts each row on a new byte. */
function packBits(bits: Uint8Array, height: number, width: number): Uint8Array {
  const rowBytes = Math.ceil(width / 8)
  const packed = new Uint8Array(height * rowBytes)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (bits[y * width + x]) packed[y * rowBytes + (x >>> 3)] |= 0x80 >> (x & 7)
  }
  return packed
}

interface Raster {
  height: number
  width: number
  depth: number
  colourType: number
}

/** Rows of big-endian `samples`. Indices and single bits are no amounts, so predicting them would not pay (12.7). */
function fileOf({ height, width, depth, colourType }: Raster, samples: Uint8Array, palette: Chunk[] = []): Uint8Array {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, depth, colourType, 0, 0, 0)
  viewOf(header).setUint32(0, width)
  viewOf(header).setUint32(4, height)
  const pixelBytes = depth < 8 || colourType === INDEXED ? 0 : samples.length / height / width
  const data = concatBytes(compressRows(samples, height, pixelBytes))
  return writeChunks([{ type: 'IHDR', data: header }, ...palette, { type: 'IDAT', data }])
}

/** A PNG of `[H, W]` indices. */
export function encodeIndexedPng(
  { shape: [height, width], bytes }: Tensor,
  { palette, opacities }: Exclude<Colours, string>,
): Uint8Array {
  const colours = { type: 'PLTE', data: palette.subarray(0, palette.length - (palette.length % 3)) }
  const chunks = opacities ? [colours, { type: 'tRNS', data: opacities }] : [colours]
  return fileOf({ height, width, depth: 8, colourType: INDEXED }, bytes, chunks)
}

/** A lossless PNG of row-major `[H, W]` or `[H, W, C]` values. Only grey can be one-bit, so other bools become 0 and 255. */
export function encodePng({ dtype, shape, bytes }: Pick<Tensor, 'dtype' | 'shape' | 'bytes'>): Uint8Array {
  const [height, width, channels = 1] = shape
  if (shape.length < 2 || shape.length > 3 || channels > 4 || shape.includes(0)) {
    throw new UserError(`A PNG holds H × W values, or H × W × C with 1 to 4 channels, not ${formatShape(shape)}`)
  }
  const image = { height, width, colourType: COLOUR_TYPES[channels - 1] }
  if (dtype === 'uint8') return fileOf({ ...image, depth: 8 }, bytes)
  if (dtype === 'uint16') return fileOf({ ...image, depth: 16 }, swapBytes(bytes, 2))
  if (dtype !== 'bool') throw new UserError(`A PNG holds uint8, uint16 or bool values, not ${dtype}`)
  if (channels === 1) return fileOf({ ...image, depth: 1 }, packBits(bytes, height, width))
  return fileOf(
    { ...image, depth: 8 },
    bytes.map((bit) => (bit ? 255 : 0)),
  )
}
