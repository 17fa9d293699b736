import { type Allocate, allocateNew } from '../../core/buffers/allocate.ts'
import { UserError } from '../../core/errors.ts'
import { type Tensor, tensorAt, type TensorRun } from '../../core/tensor/tensor.ts'
import { stack } from '../stack-frames.ts'
import type { Mode } from './modes.ts'
import { upright } from './orientation.ts'
import { damagedPicture, type DecodedImage, tensorOf, textAt } from './picture.ts'

type DecodeFrames = (bytes: Uint8Array, allocate: Allocate) => DecodedImage[] | Promise<DecodedImage[]>

interface ImageFormat {
  name: string
  /** How its files start, where "?" is any byte. */
  magic: string[]
  /** As photos are usually saved in it. */
  lossy?: true
  /** Left out for a format that is only recognised, so as to refuse it by name. */
  load?: () => Promise<{ decode: DecodeFrames }>
}

const FORMATS: ImageFormat[] = [
  { name: 'PNG', magic: ['\x89PNG\r\n\x1a\n'], load: () => import('./png-decode.ts') },
  { name: 'JPEG', lossy: true, magic: ['\xff\xd8\xff'], load: () => import('./jpeg.ts') },
  { name: 'TIFF', magic: ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'], load: () => import('./tiff.ts') },
  { name: 'WebP', lossy: true, magic: ['RIFF????WEBP'], load: () => import('./webp.ts') },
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

export function isLossyImage(bytes: Uint8Array): boolean {
  return formatOf(bytes)?.lossy ?? false
}

export function isImage(bytes: Uint8Array): boolean {
  return formatOf(bytes) !== undefined
}

/**
 * `[H, W]` if grey or indexed, else `[H, W, C]`, with the values that Pillow gives. Like Hugging Face's `datasets`, it
 * turns a picture as its orientation says, and then converts it to `mode`. Without one, every sample keeps its stored
 * type, unlike in Pillow: 16-bit colour stays so. A file of several frames has a dimension for them in front.
 */
export async function decodeImage(bytes: Uint8Array, mode?: Mode, allocate = allocateNew): Promise<Tensor> {
  let pictures = (await decodeFrames(bytes, allocate)).map(upright)
  if (mode) {
    const { convertMode } = await import('./convert-mode.ts')
    pictures = pictures.map((picture) => convertMode(picture, mode))
  }
  const frames = pictures.map(tensorOf)
  if (frames.length === 1) return frames[0]
  const stacked = stack(
    frames.map((frame) => ({ ...frame, kind: 'tensors', count: 1 })),
    frames[0],
  )
  if (stacked.kind === 'invalid') throw new UserError(`The picture file has ${frames.length} frames. ${stacked.error}`)
  return tensorAt(stacked as TensorRun, 0)
}

async function decodeFrames(bytes: Uint8Array, allocate: Allocate): Promise<DecodedImage[]> {
  const format = formatOf(bytes)
  if (!format?.load) {
    const cause = format ? `${format.name} pictures are not supported` : 'The bytes are not a picture of a known format'
    throw new UserError(`${cause}; PNG, JPEG, TIFF and WebP are read`)
  }
  const { decode } = await format.load()
  try {
    return await decode(bytes, allocate)
  } catch (error) {
    // The libraries report bad input by errors of every kind.
    throw error instanceof UserError ? error : damagedPicture(format.name, error)
  }
}
