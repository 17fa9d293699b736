import type { Allocate } from '../../core/buffers/allocate.ts'
import { decodeBaseline } from './jpeg-baseline.ts'
import { readHeader } from './jpeg-header.ts'
import { laterFrames } from './multi-picture.ts'
import { orientationOf } from './orientation.ts'
import { checkGeometry, type DecodedImage } from './picture.ts'

export async function decode(input: Uint8Array, allocate: Allocate): Promise<DecodedImage[]> {
  const first = readHeader(input)
  const later = first.pictures === undefined ? [] : laterFrames(input, first.pictures)
  const frames = [{ file: input, header: first }, ...later.map((file) => ({ file, header: readHeader(file) }))]
  for (const { header } of frames) checkGeometry('JPEG', header.geometry, frames.length)
  const pictures: DecodedImage[] = []
  for (const { file, header } of frames) {
    const { geometry, segments, exif, xmp } = header
    const bytes =
      decodeBaseline(file, segments, geometry, allocate) ??
      (await import('./jpeg-turbo.ts')).decodeByLibrary(file, header)
    const colours = geometry.channels === 4 ? 'cmyk' : undefined
    pictures.push({ ...geometry, bytes, orientation: orientationOf(exif, xmp), colours })
  }
  return pictures
}
