import * as arrow from 'apache-arrow'
import { Converted, Logical, Physical, type Storage, type Thrift } from '../format.ts'
import { INTERVAL_BYTES } from '../interval.ts'
import { asNumber, asStruct } from './thrift.ts'

/** The type that pyarrow gives a column, but for intervals. An annotation that is unknown, or does not suit the storage, is passed over. */
export function leafType(storage: Storage): arrow.DataType {
  if (isInterval(storage)) return new arrow.Interval(arrow.IntervalUnit.MONTH_DAY_NANO)
  return annotatedType(storage, logicalOf(storage)) ?? physicalType(storage)
}

/** The canonical extension type that a column's annotation stands for. */
export function extensionOf(storage: Storage): string | null {
  const logical = logicalOf(storage)
  if (logical[Logical.json] && storage.physical === Physical.bytes) return 'arrow.json'
  return logical[Logical.uuid] && storage.physical === Physical.fixed && storage.length === 16 ? 'arrow.uuid' : null
}

function isInterval({ converted, physical, length }: Storage): boolean {
  return converted === Converted.interval && physical === Physical.fixed && length === INTERVAL_BYTES
}

function physicalType({ physical, length }: Storage): arrow.DataType {
  switch (physical) {
    case Physical.boolean:
      return new arrow.Bool()
    case Physical.int32:
      return new arrow.Int32()
    case Physical.int64:
      return new arrow.Int64()
    case Physical.int96:
      return new arrow.Timestamp(arrow.TimeUnit.NANOSECOND)
    case Physical.float:
      return new arrow.Float32()
    case Physical.double:
      return new arrow.Float64()
    case Physical.fixed:
      return new arrow.FixedSizeBinary(length!)
    default:
      return new arrow.Binary()
  }
}

function annotatedType({ physical, length }: Storage, logical: Thrift): arrow.DataType | null {
  const bits = physical === Physical.int32 ? 32 : physical === Physical.int64 ? 64 : 0
  if (logical[Logical.null]) return new arrow.Null()
  if (logical[Logical.string] || logical[Logical.json]) return physical === Physical.bytes ? new arrow.Utf8() : null
  if (logical[Logical.float16]) return physical === Physical.fixed && length === 2 ? new arrow.Float16() : null
  if (logical[Logical.date]) return bits === 32 ? new arrow.DateDay() : null

  const decimal = asStruct(logical[Logical.decimal])
  if (decimal && (bits || physical === Physical.bytes || physical === Physical.fixed)) {
    const [scale = 0, precision = 0] = [asNumber(decimal.field_1), asNumber(decimal.field_2)]
    const valid = precision >= 1 && precision <= 76 && scale >= 0 && scale <= precision
    return valid ? new arrow.Decimal(scale, precision, precision > 38 ? 256 : 128) : null
  }
  const integer = asStruct(logical[Logical.integer])
  if (integer) {
    const width = integer.field_1 as arrow.Int['bitWidth']
    const valid = [8, 16, 32, 64].includes(width) && Math.max(width, 32) === bits
    return valid ? new arrow.Int(integer.field_2 === true, width) : null
  }
  const time = asStruct(logical[Logical.time] ?? logical[Logical.timestamp])
  // Parquet numbers its units as Arrow does: 1 for milliseconds to 3 for nanoseconds.
  const unit = [1, 2, 3].find((member) => asStruct(time?.field_2)?.[`field_${member}`])
  if (!time || !unit) return null
  if (logical[Logical.timestamp]) return bits === 64 ? new arrow.Timestamp(unit, time.field_1 ? 'UTC' : null) : null
  return bits === (unit === 1 ? 32 : 64) ? new arrow.Time(unit, bits) : null
}

/** The annotation in its modern form, by the compatibility tables of LogicalTypes.md. */
function logicalOf({ logical, converted = -1, scale, precision }: Storage): Thrift {
  if (logical) return logical
  if (converted === Converted.utf8) return { [Logical.string]: {} }
  if (converted === Converted.json) return { [Logical.json]: {} }
  if (converted === Converted.date) return { [Logical.date]: {} }
  if (converted === Converted.decimal) return { [Logical.decimal]: { field_1: scale, field_2: precision } }
  if (converted >= Converted.timeMillis && converted < Converted.uint8) {
    const unit = 1 + ((converted - Converted.timeMillis) % 2)
    const member = converted < Converted.timestampMillis ? Logical.time : Logical.timestamp
    return { [member]: { field_1: true, field_2: { [`field_${unit}`]: {} } } }
  }
  if (converted >= Converted.uint8 && converted < Converted.json) {
    const bitWidth = 8 << ((converted - Converted.uint8) % 4)
    return { [Logical.integer]: { field_1: bitWidth, field_2: converted >= Converted.int8 } }
  }
  return {}
}
