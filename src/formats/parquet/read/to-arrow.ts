import { DataType, type Timestamp } from 'apache-arrow'
import { bytesOf, elementsOf } from '../../../core/tensor/dtype.ts'
import { checkSize, LIMITS } from '../../../core/limits.ts'
import { layoutOf } from '../../arrow/types.ts'
import { Physical, physicalWidth, type Storage } from '../format.ts'
import { fromInt96 } from '../int96.ts'
import { fromInterval } from '../interval.ts'
import { damaged } from './thrift.ts'
import type { Values } from './page-values.ts'

/** From Parquet's form of the values to that of `type`. For most types they are the same. */
export function toArrow(values: Values, storage: Storage, type: DataType): Values {
  const layout = layoutOf(type)
  if (layout.kind !== 'fixed') return values
  if (DataType.isInterval(type)) return { bytes: fromInterval(values.bytes) }
  if (DataType.isDecimal(type)) return { bytes: widenDecimals(values, storage, layout.width) }
  if (storage.physical === Physical.int96) return { bytes: fromInt96(values.bytes, (type as Timestamp).unit) }
  if (storage.physical !== Physical.int32 || layout.width === 4) return values
  const words = elementsOf('int32', values.bytes)
  return { bytes: bytesOf(layout.width === 1 ? new Uint8Array(words) : new Uint16Array(words)) }
}

/** Decimals in byte arrays are big-endian, and as short as their precision allows. */
function widenDecimals({ bytes, offsets }: Values, storage: Storage, width: number): Uint8Array {
  const stride = physicalWidth(storage)
  const count = offsets ? offsets.length - 1 : bytes.length / stride
  const isBigEndian = storage.physical === Physical.bytes || storage.physical === Physical.fixed
  checkSize('A decoded page', count * width, LIMITS.pageBytes)
  const result = new Uint8Array(count * width)
  for (let index = 0; index < count; index++) {
    const start = offsets ? offsets[index] : index * stride
    const length = offsets ? offsets[index + 1] - start : stride
    for (let byte = 0, sign = 0; byte < Math.max(width, length); byte++) {
      const value = byte < length ? bytes[start + (isBigEndian ? length - 1 - byte : byte)] : sign
      if (byte < width) result[index * width + byte] = value
      else if (value !== sign) throw damaged('a decimal has more digits than its precision')
      sign = value < 128 ? 0 : 255
    }
  }
  return result
}
