import { encode } from 'fast-png'
import { elementsOf } from '../../core/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor.ts'
import { formatShape } from '../../core/text.ts'

/** PNG packs one-bit samples from the high bit down, and starts each row on a new byte. */
function packBits(bits: Uint8Array, height: number, width: number): Uint8Array {
  const rowBytes = Math.ceil(width / 8)
  const packed = new Uint8Array(height * rowBytes)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (bits[y * width + x]) packed[y * rowBytes + (x >>> 3)] |= 0x80 >> (x & 7)
  }
  return packed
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
