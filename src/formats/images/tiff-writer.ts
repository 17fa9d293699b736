import type { Tensor } from '../../core/tensor.ts'
import { concatBytes } from '../arrow/concat.ts'

const [SHORT, LONG] = [3, 4]

/** A baseline TIFF 6.0 of grey int32 or float32 values: one uncompressed strip, as Pillow writes them. */
export function encodeTiff({ dtype, shape: [height, width], bytes }: Tensor): Uint8Array {
  const header = new DataView(new ArrayBuffer(128))
  const tags = [
    [256, LONG, width], // ImageWidth
    [257, LONG, height], // ImageLength
    [258, SHORT, 32], // BitsPerSample
    [259, SHORT, 1], // Compression: none
    [262, SHORT, 1], // PhotometricInterpretation: black is zero
    [273, LONG, header.byteLength], // StripOffsets
    [278, LONG, height], // RowsPerStrip
    [279, LONG, bytes.length], // StripByteCounts
    [339, SHORT, dtype === 'float32' ? 3 : 2], // SampleFormat
  ]
  header.setUint32(0, 0x002a4949, true)
  header.setUint32(4, 8, true)
  header.setUint16(8, tags.length, true)
  tags.forEach(([tag, type, value], index) => {
    const at = 10 + 12 * index
    header.setUint16(at, tag, true)
    header.setUint16(at + 2, type, true)
    header.setUint32(at + 4, 1, true)
    header.setUint32(at + 8, value, true)
  })
  return concatBytes([new Uint8Array(header.buffer), bytes])
}
