// The container is described at https://developers.google.com/speed/webp/docs/riff_container
import { UserError } from '../../core/errors.ts'
import { gather } from '../../core/kernels/gather.ts'
import binary from '../../core/kernels/generated/webp-library.ts'
import { lender } from '../../core/kernels/instantiate.ts'
import { makeView } from '../../core/tensor/view.ts'
import { allocate, type CLibrary, copyIn, startLibrary } from './c-library.ts'
import { exifOrientation } from './orientation.ts'
import { damagedPicture, type DecodedImage, textAt } from './picture.ts'

interface LibWebp extends CLibrary {
  WebPDecodeRGBA(from: number, length: number, width: number, height: number): number
}

/** In the fifth byte of a lossless stream. */
const USES_ALPHA = 0x10

const withLibWebp = lender(() => startLibrary<LibWebp>(binary))

function chunksOf(bytes: Uint8Array): Map<string, Uint8Array> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const chunks = new Map<string, Uint8Array>()
  for (let at = 12; at + 8 <= bytes.length;) {
    const length = view.getUint32(at + 4, true)
    chunks.set(textAt(bytes, at, 4), bytes.subarray(at + 8, at + 8 + length))
    at += 8 + length + (length % 2)
  }
  return chunks
}

/** The format allows 16,383 pixels a side, which is within our limit on a tensor. */
export function decode(input: Uint8Array): DecodedImage {
  const chunks = chunksOf(input)
  if (chunks.has('ANIM')) throw new UserError('Animated WebP pictures are not supported')
  const channels = chunks.has('ALPH') || (chunks.get('VP8L')?.[4] ?? 0) & USES_ALPHA ? 4 : 3
  return withLibWebp(input.length, (webp) => {
    const [from, sizes] = [copyIn(webp, input), allocate(webp, 8)]
    const to = webp.WebPDecodeRGBA(from, input.length, sizes, sizes + 4) >>> 0
    if (to === 0) throw damagedPicture('WebP')
    const [width, height] = new Uint32Array(webp.memory.buffer, sizes, 2)
    const rgba = new Uint8Array(webp.memory.buffer, to, height * width * 4)
    const bytes = gather(rgba, makeView('uint8', [height * width, channels], [4, 1])).slice()
    for (const address of [from, sizes, to]) webp.free(address)
    return { dtype: 'uint8', height, width, channels, bytes, orientation: exifOrientation(chunks.get('EXIF')) }
  })
}
