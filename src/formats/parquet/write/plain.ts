import { DataType, DateUnit, TimeUnit } from 'apache-arrow'
import { bytesOf, elementsOf } from '../../../core/tensor/dtype.ts'
import { UserError } from '../../../core/errors.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { bitmapBytes } from '../../arrow/bitmap.ts'
import { dtypeOf, layoutOf } from '../../arrow/types.ts'
import { copyBytes } from '../bytes.ts'
import { Physical, type Storage } from '../format.ts'
import { toInt96 } from '../int96.ts'
import { toInterval } from '../interval.ts'

/** The PLAIN encoding of an array with no nulls. For most types it is the array's own bytes. */
export function plainBytes(array: ArrayData, storage: Storage): Uint8Array {
  const { type, length, values = new Uint8Array() } = array
  const layout = layoutOf(type)
  if (layout.kind === 'bytes') return withLengths(values, array.offsets!, length)
  if (layout.kind !== 'fixed') return values.subarray(0, bitmapBytes(length))
  if (DataType.isInt(type) && type.bitWidth < 32)
    return bytesOf(new Int32Array(elementsOf(dtypeOf(type) as 'int8', values)))
  if (DataType.isInterval(type)) return toInterval(values)
  if (DataType.isDecimal(type)) return narrowDecimals(values, layout.width, storage.length!)
  if (DataType.isDate(type) && type.unit === DateUnit.MILLISECOND) return wholeDays(values)
  if (DataType.isTimestamp(type) && storage.physical === Physical.int96) return toInt96(values, type.unit)
  if ((DataType.isTimestamp(type) || DataType.isTime(type)) && type.unit === TimeUnit.SECOND)
    return milliseconds(values, layout.width * 8)
  return values
}

function withLengths(values: Uint8Array, offsets: Int32Array, count: number): Uint8Array {
  const result = new Uint8Array(offsets[count] + 4 * count)
  const view = new DataView(result.buffer)
  for (let index = 0; index < count; index++) {
    const at = offsets[index] + 4 * index
    const length = offsets[index + 1] - offsets[index]
    view.setInt32(at, length, true)
    copyBytes(values, offsets[index], result, at + 4, length)
  }
  return result
}

/** Big-endian, and as short as the precision allows. */
function narrowDecimals(values: Uint8Array, width: number, length: number): Uint8Array {
  const count = values.length / width
  const result = new Uint8Array(count * length)
  for (let index = 0; index < count; index++) {
    for (let byte = 0, sign = 0; byte < Math.max(width, length); byte++) {
      const value = byte < width ? values[index * width + byte] : sign
      if (byte < length) result[(index + 1) * length - 1 - byte] = value
      else if (value !== sign) throw new UserError('A decimal has more digits than its precision')
      sign = value < 128 ? 0 : 255
    }
  }
  return result
}

function wholeDays(values: Uint8Array): Uint8Array {
  const days = Int32Array.from(elementsOf('int64', values), (time) => {
    const day = time / 86_400_000n
    if (day * 86_400_000n === time && BigInt.asIntN(32, day) === day) return Number(day)
    throw new UserError("A date64 has a time of day or is out of range, and Parquet's dates are whole days")
  })
  return bytesOf(days)
}

function milliseconds(seconds: Uint8Array, bits: number): Uint8Array {
  const scale = (value: bigint): bigint => {
    if (BigInt.asIntN(bits, value * 1000n) === value * 1000n) return value * 1000n
    throw new UserError("A time in seconds is out of range for Parquet's milliseconds")
  }
  if (bits === 64) return bytesOf(elementsOf('int64', seconds).map(scale))
  return bytesOf(elementsOf('int32', seconds).map((value) => Number(scale(BigInt(value)))))
}
