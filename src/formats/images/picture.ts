import type { DType } from '../../core/tensor/dtype.ts'
import { isOutOfMemory, messageOf, UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { byteLengthOf, type Colours, type Tensor } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'

export interface Geometry {
  dtype: DType
  height: number
  width: number
  channels: number
}

/** A picture as it is stored, and the EXIF orientation (1 to 8) in which it is meant to be seen. */
export interface DecodedImage extends Geometry {
  bytes: Uint8Array
  orientation: number
  colours?: Colours
  /** The grey level or colour that a PNG calls transparent. */
  clear?: number[]
  /** For the two of Pillow's modes that the samples do not tell. */
  mode?: 'I;16B' | 'LAB'
}

export function shapeOf({ height, width, channels }: Geometry): number[] {
  return channels === 1 ? [height, width] : [height, width, channels]
}

export function tensorOf(picture: DecodedImage): Tensor {
  const { dtype, bytes, colours } = picture
  return {
    dtype,
    shape: shapeOf(picture),
    dimNames: null,
    impliedNames: picture.channels === 1 ? ['H', 'W'] : ['H', 'W', 'C'],
    permutation: null,
    bytes,
    valid: null,
    ...(colours && { colours }),
  }
}

/** Call on a header's sizes before decoding. */
export function checkGeometry(format: string, geometry: Geometry, frames = 1): void {
  const shape = frames === 1 ? shapeOf(geometry) : [frames, ...shapeOf(geometry)]
  if (!shape.every((size) => size >= 1)) throw damagedPicture(format)
  const bytes = byteLengthOf({ dtype: geometry.dtype, shape })
  checkSize(`A ${format} picture of ${formatShape(shape)}`, bytes, LIMITS.tensorBytes)
}

export function damagedPicture(format: string, cause?: unknown): UserError {
  if (isOutOfMemory(cause)) return new UserError(messageOf(cause), { cause })
  return new UserError(`The ${format} picture is truncated or damaged`, { cause })
}

/** The bytes of a range as Latin-1, for comparing with magic numbers and chunk names. */
export function textAt(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length))
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
}

/** As Pillow reads grey of 2 or 4 bits: white becomes 255. */
export function stretchGrey(samples: Uint8Array, depth: number): Uint8Array {
  const scale = 255 / (2 ** depth - 1)
  return depth === 2 || depth === 4 ? samples.map((sample) => sample * scale) : samples
}
