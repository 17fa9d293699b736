import crc32 from 'crc-32'
import { encode } from 'fast-png'
import { elementsOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { Colours, Tensor } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import { concatBytes } from '../arrow/concat.ts'

/** PNG packs one-bit samples from the high bit down, and starts each row on a new byte. */
function packBits(bits: Uint8Array, height: number, width: number): Uint8Array {
  const rowBytes = Math.ceil(width / 8)
  const packed = new Uint8Array(height * rowBytes)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (bits[y * width + x]) packed[y * rowBytes + (x >>> 3)] |= 0x80 >> (x & 7)
  }
  return packed
}

/** The signature, the header chunk, and the frame of the palette chunk. */
const BEFORE_OPACITIES = 8 + 25 + 12

/** A PNG of `[H, W]` indices. fast-png leaves opaque entries out of the tRNS chunk, which shifts the rest, so that is added here. */
export function encodeIndexedPng(
  { shape: [height, width], bytes }: Tensor,
  { palette, opacities }: Exclude<Colours, string>,
): Uint8Array {
  const entries = Array.from({ length: palette.length / 3 }, (_, at) => [...palette.subarray(3 * at, 3 * at + 3)])
  const png = encode({ height, width, channels: 1, depth: 8, data: bytes, palette: entries })
  if (!opacities) return png
  const chunk = concatBytes([new TextEncoder().encode('\0\0\0\0tRNS'), opacities, new Uint8Array(4)])
  const view = new DataView(chunk.buffer)
  view.setUint32(0, opacities.length)
  view.setInt32(chunk.length - 4, crc32.buf(chunk.subarray(4, -4)))
  const at = BEFORE_OPACITIES + 3 * entries.length
  return concatBytes([png.subarray(0, at), chunk, png.subarray(at)])
}

/** A lossless PNG of row-major `[H, W]` or `[H, W, C]` values. Only grey can be one-bit, so other bools become 0 and 255. */
export function encodePng({ dtype, shape, bytes }: Pick<Tensor, 'dtype' | 'shape' | 'bytes'>): Uint8Array {
  const [height, width, channels = 1] = shape
  if (shape.length < 2 || shape.length > 3 || channels > 4 || shape.includes(0)) {
    throw new UserError(`A PNG holds H × W values, or H × W × C with 1 to 4 channels, not ${formatShape(shape)}`)
  }
  const image = { height, width, channels }
  if (dtype === 'uint8') return encode({ ...image, data: bytes, depth: 8 })
  if (dtype === 'uint16') return encode({ ...image, data: elementsOf(dtype, bytes), depth: 16 })
  if (dtype !== 'bool') throw new UserError(`A PNG holds uint8, uint16 or bool values, not ${dtype}`)
  if (channels === 1) return encode({ ...image, data: packBits(bytes, height, width), depth: 1 })
  return encode({ ...image, data: bytes.map((bit) => (bit ? 255 : 0)), depth: 8 })
}
