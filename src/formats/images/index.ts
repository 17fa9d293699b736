import { UserError } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { upright } from './orientation.ts'
import { damagedPicture, type DecodedImage, tensorOf, textAt } from './picture.ts'

interface ImageFormat {
  name: string
  /** How its files start, where "?" is any byte. */
  magic: string[]
  /** Left out for a format that is only recognised, so as to refuse it by name. */
  load?: () => Promise<{ decode: (bytes: Uint8Array) => DecodedImage | Promise<DecodedImage> }>
}

const FORMATS: ImageFormat[] = [
  { name: 'PNG', magic: ['\x89PNG\r\n\x1a\n'], load: () => import('./png-decode.ts') },
  { name: 'JPEG', magic: ['\xff\xd8\xff'], load: () => import('./jpeg.ts') },
  { name: 'TIFF', magic: ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'], load: () => import('./tiff.ts') },
  { name: 'WebP', magic: ['RIFF????WEBP'], load: () => import('./webp.ts') },
  { name: 'GIF', magic: ['GIF87a', 'GIF89a'] },
  { name: 'BMP', magic: ['BM????\0\0\0\0??\0\0'] },
  { name: 'AVIF', magic: ['????ftypavif', '????ftypavis'] },
  { name: 'HEIF', magic: ['????ftypheic', '????ftypmif1'] },
  { name: 'JPEG 2000', magic: ['\0\0\0\x0cjP  ', '\xff\x4f\xff\x51'] },
  { name: 'JPEG XL', magic: ['\0\0\0\x0cJXL '] },
]

function formatOf(bytes: Uint8Array): ImageFormat | undefined {
  const head = textAt(bytes, 0, 16)
  const fits = (magic: string): boolean => magic.split('').every((letter, at) => letter === '?' || letter === head[at])
  return FORMATS.find(({ magic }) => magic.some(fits))
}

export function isImage(bytes: Uint8Array): boolean {
  return formatOf(bytes) !== undefined
}

/**
 * `[H, W]` if grey or indexed, else `[H, W, C]`, with the values that Pillow gives. Like Hugging Face's `datasets`, it
 * turns a picture as its EXIF orientation says. Unlike Pillow, it keeps every sample's stored type: 16-bit colour stays so.
 */
export async function decodeImage(bytes: Uint8Array): Promise<Tensor> {
  const format = formatOf(bytes)
  if (!format?.load) {
    const cause = format ? `${format.name} pictures are not supported` : 'The bytes are not a picture of a known format'
    throw new UserError(`${cause}; PNG, JPEG, TIFF and WebP are read`)
  }
  const { decode } = await format.load()
  try {
    return tensorOf(upright(await decode(bytes)))
  } catch (error) {
    // The libraries report bad input by errors of every kind.
    throw error instanceof UserError ? error : damagedPicture(format.name, error)
  }
}
