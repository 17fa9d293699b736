import { DataType, type Field, Precision, TimeUnit, Type } from 'apache-arrow'
import { extensionName } from '../../arrow/metadata.ts'
import { isInt128, isText, layoutOf } from '../../arrow/types.ts'
import { Converted, Logical, Physical, type Storage, type Thrift } from '../format.ts'
import { origins } from '../origin.ts'

/** How a leaf is stored, by the same rules as in pyarrow; null if Parquet cannot hold its type. */
export function storageOf(field: Field): Storage | null {
  const type = valueTypeOf(field.type)
  const origin = origins.get(field.type)
  const storage = storageOfType(type)
  // Other intervals may be negative or finer than Parquet's, and pyarrow would read them back as bytes.
  if (DataType.isInterval(type)) return origin ?? null
  if (!storage) return null
  if (origin?.physical === Physical.int96) return { physical: Physical.int96 }
  // Arrow has no word for what is left: ENUM, BSON, geometry, a time in UTC, and annotations yet to come.
  const saysLess = (!storage.logical && !isText(type)) || DataType.isTime(type)
  if (origin && origin.physical === storage.physical && saysLess) return origin
  const extension = extensionName(field)
  if (extension === 'arrow.json' && isText(type)) return annotated(Physical.bytes, Logical.json, {}, Converted.json)
  if (extension === 'arrow.uuid' && storage.length === 16 && !storage.logical)
    return { ...storage, logical: { [Logical.uuid]: {} } }
  return storage
}

export function valueTypeOf(type: DataType): DataType {
  return DataType.isDictionary(type) ? (type.dictionary as DataType) : type
}

function annotated(physical: number, member: keyof Thrift, details: Thrift, converted?: number): Storage {
  return { physical, converted, logical: { [member]: details } }
}

function storageOfType(type: DataType): Storage | null {
  if (layoutOf(type).kind === 'bytes')
    return isText(type) ? annotated(Physical.bytes, Logical.string, {}, Converted.utf8) : { physical: Physical.bytes }
  if (isInt128(type)) return { physical: Physical.fixed, length: 16 }
  if (DataType.isInt(type)) {
    const physical = type.bitWidth === 64 ? Physical.int64 : Physical.int32
    if (type.isSigned && type.bitWidth >= 32) return { physical }
    const converted = (type.isSigned ? Converted.int8 : Converted.uint8) + Math.log2(type.bitWidth / 8)
    return annotated(physical, Logical.integer, { field_1: type.bitWidth, field_2: type.isSigned }, converted)
  }
  if (DataType.isFloat(type)) {
    if (type.precision === Precision.HALF) return { ...annotated(Physical.fixed, Logical.float16, {}), length: 2 }
    return { physical: type.precision === Precision.SINGLE ? Physical.float : Physical.double }
  }
  if (DataType.isDecimal(type)) {
    const { scale, precision } = type
    if (scale < 0 || scale > precision || precision < 1) return null
    const storage = annotated(
      Physical.fixed,
      Logical.decimal,
      { field_1: scale, field_2: precision },
      Converted.decimal,
    )
    return { ...storage, scale, precision, length: Math.ceil((precision * Math.log2(10) + 1) / 8) }
  }
  if (DataType.isTime(type) || DataType.isTimestamp(type)) {
    // Parquet has no seconds. It numbers the other units as Arrow does.
    const unit: TimeUnit = Math.max(type.unit, TimeUnit.MILLISECOND)
    const isTime = type.typeId === Type.Time
    const details = { field_1: 'timezone' in type && !!type.timezone, field_2: { [`field_${unit}`]: {} } }
    if (isTime) return annotated(unit === TimeUnit.MILLISECOND ? Physical.int32 : Physical.int64, Logical.time, details)
    const converted = unit < TimeUnit.NANOSECOND ? Converted.timestampMillis + unit - 1 : undefined
    return annotated(Physical.int64, Logical.timestamp, details, converted)
  }
  if (DataType.isFixedSizeBinary(type))
    return type.byteWidth ? { physical: Physical.fixed, length: type.byteWidth } : null
  if (DataType.isDate(type)) return annotated(Physical.int32, Logical.date, {}, Converted.date)
  if (DataType.isDuration(type)) return { physical: Physical.int64 }
  if (DataType.isBool(type)) return { physical: Physical.boolean }
  return DataType.isNull(type) ? annotated(Physical.int32, Logical.null, {}) : null
}
