// Parquet's INTERVAL is months, days and milliseconds, each an unsigned 32 bits. Arrow's has signed nanoseconds.
import { UserError } from '../../core/errors.ts'
import { bytesOf, elementsOf } from '../../core/tensor/dtype.ts'

export const INTERVAL_BYTES = 12
const NANOSECONDS = 1_000_000n

export function fromInterval(stored: Uint8Array): Uint8Array {
  const parts = elementsOf('int32', stored)
  const words = new Int32Array((parts.length / 3) * 4)
  const times = new BigInt64Array(words.buffer)
  for (let index = 0; 3 * index < parts.length; index++) {
    const [months, days, milliseconds] = parts.subarray(3 * index, 3 * index + 3)
    if (months < 0 || days < 0)
      throw new UserError('An interval has 2³¹ months or days, or more, which Arrow cannot hold')
    words.set([months, days], 4 * index)
    times[2 * index + 1] = BigInt(milliseconds >>> 0) * NANOSECONDS
  }
  return bytesOf(words)
}

export function toInterval(values: Uint8Array): Uint8Array {
  const words = elementsOf('int32', values)
  const times = elementsOf('int64', values)
  const parts = new Uint32Array((words.length / 4) * 3)
  for (let index = 0; 4 * index < words.length; index++) {
    const [months, days] = words.subarray(4 * index, 4 * index + 2)
    const milliseconds = BigInt.asUintN(32, times[2 * index + 1] / NANOSECONDS)
    if (months < 0 || days < 0 || milliseconds * NANOSECONDS !== times[2 * index + 1])
      throw new UserError('An interval is negative, or is not in whole milliseconds; write an Arrow file instead')
    parts.set([months, days, Number(milliseconds)], 3 * index)
  }
  return bytesOf(parts)
}
