// The container is described at https://developers.google.com/speed/webp/docs/riff_container
import { webp } from '#icodec'
import { gather } from '../../core/kernels/gather.ts'
import binary from '../../core/kernels/generated/webp-library.ts'
import { binaryOf } from '../../core/kernels/instantiate.ts'
import { makeView } from '../../core/tensor/view.ts'
import { concatBytes } from '../arrow/concat.ts'
import { type Area, type Patch, play } from './animation.ts'
import { orientationOf } from './orientation.ts'
import { damagedPicture, type DecodedImage, textAt, viewOf } from './picture.ts'

/** In the fifth byte of a lossless stream. */
const USES_ALPHA = 0x10
/** In the first byte of the VP8X chunk. */
const HAS_ALPHA = 0x10
/** In the last byte of a frame's header. */
const DISPOSES = 1
const REPLACES = 2
const FRAME_HEADER_BYTES = 16
const LARGEST_FRAME = 2 ** 14

let loaded: Promise<unknown> | undefined

function chunksOf(bytes: Uint8Array): [type: string, data: Uint8Array][] {
  const chunks: [string, Uint8Array][] = []
  for (let at = 0; at + 8 <= bytes.length;) {
    const length = viewOf(bytes).getUint32(at + 4, true)
    chunks.push([textAt(bytes, at, 4), bytes.subarray(at + 8, at + 8 + length)])
    at += 8 + length + (length % 2)
  }
  return chunks
}

function uint24At(bytes: Uint8Array, at: number): number {
  return viewOf(bytes).getUint16(at, true) + 2 ** 16 * bytes[at + 2]
}

/** The format allows 16,383 pixels a side, which is within our limit on a tensor. */
function decodeStill(file: Uint8Array): { height: number; width: number; frames: Uint8Array[] } {
  const { height, width, data } = webp.decode(file as Uint8Array<ArrayBuffer>)
  return { height, width, frames: [new Uint8Array(data.buffer, data.byteOffset, data.length)] }
}

/** A frame's own chunks, under the headers of a still picture. */
function stillOf(frame: Uint8Array): Uint8Array {
  const head = new TextEncoder().encode('RIFF\0\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0')
  const file = concatBytes([head, frame.subarray(6, 12), frame.subarray(FRAME_HEADER_BYTES)])
  viewOf(file).setUint32(4, file.length - 8, true)
  return file
}

/** In the integer steps of libwebp's animation decoder, which Pillow uses. */
function blendPixel(pixels: Uint8Array, from: number, canvas: Uint8Array, to: number): void {
  const upper = pixels[from + 3]
  if (upper === 0) return
  const lower = (canvas[to + 3] * (256 - upper)) >> 8
  const scale = Math.floor(2 ** 24 / (upper + lower))
  for (let channel = 0; channel < 3; channel++)
    canvas[to + channel] = ((pixels[from + channel] * upper + canvas[to + channel] * lower) * scale) >>> 24
  canvas[to + 3] = upper + lower
}

function decodeAnimation(header: Uint8Array, stored: Uint8Array[]): ReturnType<typeof decodeStill> {
  const width = 1 + uint24At(header, 4)
  const height = 1 + uint24At(header, 7)
  const covers = ({ left, top, ...size }: Area, at: number): boolean => {
    const x = ((at / 4) % width) - left
    const y = Math.floor(at / 4 / width) - top
    return x >= 0 && x < size.width && y >= 0 && y < size.height
  }
  let cleared: Area | null = null
  let isBlank = true
  const patches = stored.map((frame): Patch => {
    const [left, top, right, bottom] = [0, 3, 6, 9].map((at) => uint24At(frame, at))
    const area = { left: 2 * left, top: 2 * top, width: right + 1, height: bottom + 1 }
    // Blending rounds down, so libwebp copies opaque pixels, and those over nothing.
    const bare = cleared
    const blend: Patch['blend'] = (pixels, from, canvas, to) =>
      pixels[from + 3] === 255 || (bare && covers(bare, to))
        ? canvas.set(pixels.subarray(from, from + 4), to)
        : blendPixel(pixels, from, canvas, to)
    const replaces = isBlank || frame[15] & REPLACES
    cleared = frame[15] & DISPOSES ? area : null
    isBlank = cleared !== null && (isBlank || (area.width === width && area.height === height))
    return {
      ...area,
      blend: replaces ? undefined : blend,
      dispose: cleared ? 'clear' : 'keep',
      decode: () => decodeStill(stillOf(frame)).frames[0],
    }
  })
  // No checksum guards these sizes, and a canvas that no frame comes near to filling would take gigabytes.
  const reaches = (end: (area: Area) => number, side: number): boolean =>
    patches.some((area) => end(area) + LARGEST_FRAME >= side)
  if (!reaches((area) => area.left + area.width, width) || !reaches((area) => area.top + area.height, height))
    throw damagedPicture('WebP')
  return { height, width, frames: play('WebP', { dtype: 'uint8', height, width, channels: 4 }, patches) }
}

export async function decode(input: Uint8Array): Promise<DecodedImage[]> {
  await (loaded ??= webp.loadDecoder(binaryOf(binary)))
  const end = 8 + viewOf(input).getUint32(4, true)
  if (end > input.length) throw damagedPicture('WebP')
  const list = chunksOf(input.subarray(12, end))
  const chunks = new Map(list)
  const header = chunks.has('ANIM') ? chunks.get('VP8X') : undefined
  const stored = list.filter(([type]) => type === 'ANMF').map(([, data]) => data)
  const { height, width, frames } = header ? decodeAnimation(header, stored) : decodeStill(input)
  const hasAlpha = header ? header[0] & HAS_ALPHA : chunks.has('ALPH') || (chunks.get('VP8L')?.[4] ?? 0) & USES_ALPHA
  const channels = hasAlpha ? 4 : 3
  const orientation = orientationOf(chunks.get('EXIF'), chunks.get('XMP '))
  const view = makeView('uint8', [height * width, channels], [4, 1])
  return frames.map((rgba) => ({ dtype: 'uint8', height, width, channels, orientation, bytes: gather(rgba, view) }))
}
