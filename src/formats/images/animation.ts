// APNG and WebP store each frame of an animation as a patch on the one before.
import { itemSize } from '../../core/tensor/dtype.ts'
import { checkGeometry, damagedPicture, type Geometry } from './picture.ts'

export interface Area {
  left: number
  top: number
  width: number
  height: number
}

export interface Patch extends Area {
  /** In the canvas's dtype and channels. */
  decode(): Uint8Array
  /** Lays the pixel at `from` over the canvas's at `to`, both in bytes. Without it, the patch replaces what is there. */
  blend?: (pixels: Uint8Array, from: number, canvas: Uint8Array, to: number) => void
  /** What becomes of its area before the next frame. */
  dispose: 'keep' | 'clear' | 'restore'
}

/** The whole canvas after each patch. */
export function play(format: string, geometry: Geometry, patches: Patch[]): Uint8Array[] {
  checkGeometry(format, geometry, patches.length)
  const pixelBytes = geometry.channels * itemSize(geometry.dtype)
  let canvas = new Uint8Array(geometry.height * geometry.width * pixelBytes)
  return patches.map((patch) => {
    const { left, top, width, height, blend, dispose } = patch
    if (left + width > geometry.width || top + height > geometry.height) throw damagedPicture(format)
    const pixels = patch.decode()
    const rowBytes = width * pixelBytes
    if (pixels.length !== height * rowBytes) throw damagedPicture(format)
    const startOf = (y: number): number => ((top + y) * geometry.width + left) * pixelBytes
    const frame = canvas.slice()
    for (let y = 0; y < height; y++) {
      if (blend) for (let x = 0; x < rowBytes; x += pixelBytes) blend(pixels, y * rowBytes + x, frame, startOf(y) + x)
      else frame.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), startOf(y))
    }
    if (dispose === 'keep') canvas = frame
    if (dispose === 'clear') {
      canvas = frame.slice()
      for (let y = 0; y < height; y++) canvas.fill(0, startOf(y), startOf(y) + rowBytes)
    }
    return frame
  })
}
