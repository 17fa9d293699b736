// libjpeg-turbo with its default settings, as in Pillow, so the values are the same to the last bit.
import binary from '../../core/kernels/generated/jpeg-library.ts'
import { lender } from '../../core/kernels/instantiate.ts'
import { allocate, type CLibrary, copyIn, startLibrary } from './c-library.ts'
import { type Header, Marker } from './jpeg-header.ts'
import { damagedPicture } from './picture.ts'

interface TurboJpeg extends CLibrary {
  tjInitDecompress(): number
  tjDestroy(handle: number): void
  tjDecompress2(handle: number, from: number, length: number, to: number, ...layout: number[]): number
}

/** TJPF_GRAY, TJPF_RGB and TJPF_CMYK of turbojpeg.h, by number of channels. */
const PIXEL_FORMATS: Record<number, number> = { 1: 6, 3: 0, 4: 11 }

const withTurboJpeg = lender(() => startLibrary<TurboJpeg>(binary))

function hasEnd(bytes: Uint8Array, scan: number): boolean {
  return bytes.findLastIndex((byte, at) => byte === Marker.endOfImage && bytes[at - 1] === 0xff) > scan
}

export function decodeByLibrary(input: Uint8Array, { geometry, scan }: Header): Uint8Array {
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
  return bytes
}
