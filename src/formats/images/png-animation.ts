// APNG: 11.3.6 of https://www.w3.org/TR/png-3/
import { itemSize } from '../../core/tensor/dtype.ts'
import { type Patch, play } from './animation.ts'
import { damagedPicture, type DecodedImage, viewOf } from './picture.ts'
import type { Chunk } from './png-chunks.ts'

type Picture = Omit<DecodedImage, 'bytes'>
type DecodeSamples = (header: Uint8Array, data: Uint8Array[]) => Uint8Array

const DISPOSALS = ['keep', 'clear', 'restore'] as const

/** As in Pillow, the still picture comes first also where it is no part of the animation. */
export function animate(picture: Picture, chunks: Chunk[], decodeSamples: DecodeSamples): Uint8Array[] {
  const header = chunks.find(({ type }) => type === 'IHDR')!.data
  const still: Uint8Array[] = []
  const patches: Patch[] = []
  let parts = still
  for (const { type, data } of chunks) {
    if (type === 'IDAT') parts.push(data)
    // A sequence number comes first.
    if (type === 'fdAT') parts.push(data.subarray(4))
    if (type !== 'fcTL') continue
    const own: Uint8Array[] = (parts = [])
    const [width, height, left, top] = [4, 8, 12, 16].map((at) => viewOf(data).getUint32(at))
    const ownHeader = Uint8Array.of(...data.subarray(4, 12), ...header.subarray(8))
    const blend = data[25] && patches.length > 0 ? blender(picture) : undefined
    patches.push({
      width,
      height,
      left,
      top,
      blend,
      dispose: DISPOSALS[data[24]] ?? 'keep',
      decode: () => decodeSamples(ownHeader, own),
    })
  }
  if (patches.length !== viewOf(chunks.find(({ type }) => type === 'acTL')!.data).getUint32(0))
    throw damagedPicture('PNG')
  const frames = play('PNG', picture, patches)
  return still.length > 0 ? [decodeSamples(header, still), ...frames] : frames
}

/** As Pillow mixes them: every sample by the upper pixel's opacity, the opacity too. Indices cannot be mixed. */
function blender({ dtype, channels, colours, clear }: Picture): Patch['blend'] {
  const size = itemSize(dtype)
  const sampleAt = (bytes: Uint8Array, at: number): number => (size === 1 ? bytes[at] : bytes[at] + 256 * bytes[at + 1])
  const full = 256 ** size - 1
  const opacityAt = (pixels: Uint8Array, at: number): number => {
    if (typeof colours === 'object') return (colours.opacities?.[pixels[at]] ?? full) > full / 2 ? full : 0
    if (channels % 2 === 0) return sampleAt(pixels, at + (channels - 1) * size)
    return clear?.every((value, channel) => value === sampleAt(pixels, at + channel * size)) ? 0 : full
  }
  return (pixels, from, canvas, to) => {
    const opacity = opacityAt(pixels, from)
    for (let at = 0; at < channels * size; at += size) {
      const mixed = Math.round(
        (sampleAt(pixels, from + at) * opacity + sampleAt(canvas, to + at) * (full - opacity)) / full,
      )
      canvas[to + at] = mixed
      if (size === 2) canvas[to + at + 1] = mixed >>> 8
    }
  }
}
