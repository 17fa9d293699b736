import { type Allocate, allocateNew } from '../buffers/allocate.ts'
import { castBytes, isBig, valuesOf } from '../tensor/cast.ts'
import { bytesOf, type DType, itemSize } from '../tensor/dtype.ts'
import type { Tensor } from '../tensor/tensor.ts'

export interface Rescaling {
  scale?: number[]
  shift?: number[]
  round?: boolean
  /** Elements from one channel to the next. */
  stride: number
}

/** Elements worked out at a time: as float64 they stay in the processor's cache. */
const BLOCK = 2 ** 13
const block = new Float64Array(BLOCK)

/** From here on a float64 has no fraction, so adding it rounds to the nearest whole number, ties to even. */
const WHOLE = 2 ** 52

/** `value * scale + shift` in float64, as numpy works it out, and then rounded once to the dtype `to`. */
export function rescale(
  { dtype, bytes, valid }: Pick<Tensor, 'dtype' | 'bytes' | 'valid'>,
  rescaling: Rescaling,
  to: DType,
  allocate: Allocate = allocateNew,
): Uint8Array {
  const size = itemSize(dtype)
  const count = bytes.length / size
  const result = allocate(count * itemSize(to))
  for (let start = 0; start < count; start += BLOCK) {
    const end = Math.min(count, start + BLOCK)
    const source = valuesOf(dtype, bytes.subarray(start * size, end * size))
    const values = block.subarray(0, end - start)
    values.set(isBig(source) ? Float64Array.from(source, Number) : source)
    multiplyAndAdd(values, start, rescaling)
    if (rescaling.round) roundHalfToEven(values)
    result.set(castBytes(bytesOf(values), 'float64', to, valid && valid.subarray(start, end)), start * itemSize(to))
  }
  return result
}

/** Adding -0 changes nothing, whereas adding 0 would turn -0 into 0. */
function multiplyAndAdd(values: Float64Array, start: number, { scale = [1], shift = [-0], stride }: Rescaling): void {
  const channels = Math.max(scale.length, shift.length)
  if (stride === 1) {
    for (let first = 0; first < Math.min(channels, values.length); first++) {
      const channel = (start + first) % channels
      along(values, first, values.length, channels, scale[channel % scale.length], shift[channel % shift.length])
    }
    return
  }
  for (let first = 0, end; first < values.length; first = end) {
    const channel = Math.floor((start + first) / stride) % channels
    end = Math.min(values.length, first + stride - ((start + first) % stride))
    along(values, first, end, 1, scale[channel % scale.length], shift[channel % shift.length])
  }
}

function along(values: Float64Array, first: number, end: number, step: number, scale: number, shift: number): void {
  for (let index = first; index < end; index += step) values[index] = values[index] * scale + shift
}

function roundHalfToEven(values: Float64Array): void {
  for (let index = 0; index < values.length; index++) {
    const value = values[index]
    if (value > 0 && value < WHOLE) values[index] = value + WHOLE - WHOLE
    else if (value < 0 && value > -WHOLE) values[index] = -(WHOLE - value - WHOLE)
  }
}
