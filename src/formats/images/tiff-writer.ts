import { itemSize } from '../../core/tensor/dtype.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { concatBytes } from '../arrow/concat.ts'

const [SHORT, LONG] = [3, 4]
/** Where the bits of four samples are listed, since they do not fit in their tag. */
const BITS_AT = 136

/** A baseline TIFF 6.0 of grey int32 or float32, or of uint8 CMYK: one uncompressed strip, as Pillow writes them. */
export function encodeTiff({ dtype, shape: [height, width, channels = 1], bytes }: Tensor): Uint8Array {
  const header = new DataView(new ArrayBuffer(BITS_AT + 8))
  const [bits, isGrey] = [8 * itemSize(dtype), channels === 1]
  const tags = [
    [256, LONG, width], // ImageWidth
    [257, LONG, height], // ImageLength
    [258, SHORT, isGrey ? bits : BITS_AT, channels], // BitsPerSample
    [259, SHORT, 1], // Compression: none
    [262, SHORT, isGrey ? 1 : 5], // PhotometricInterpretation: black is zero, or inks
    [273, LONG, header.byteLength], // StripOffsets
    [277, SHORT, channels], // SamplesPerPixel
    [278, LONG, height], // RowsPerStrip
    [279, LONG, bytes.length], // StripByteCounts
    ...(isGrey ? [[339, SHORT, dtype === 'float32' ? 3 : 2]] : []), // SampleFormat
  ]
  header.setUint32(0, 0x002a4949, true)
  header.setUint32(4, 8, true)
  header.setUint16(8, tags.length, true)
  tags.forEach(([tag, type, value, count = 1], index) => {
    const at = 10 + 12 * index
    header.setUint16(at, tag, true)
    header.setUint16(at + 2, type, true)
    header.setUint32(at + 4, count, true)
    header.setUint32(at + 8, value, true)
  })
  new Uint16Array(header.buffer, BITS_AT).fill(bits)
  return concatBytes([new Uint8Array(header.buffer), bytes])
}
