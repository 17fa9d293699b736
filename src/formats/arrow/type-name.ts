import { DataType, type Field, Type, UnionMode } from 'apache-arrow'
import { childFields, dtypeOf, LARGE_LIST_VIEW, LIST_VIEW, RUN_END_ENCODED } from './types.ts'

/** By `TimeUnit`. */
export const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const

const NAMES = new Map<Type, string>([
  [Type.Null, 'null'],
  [Type.Binary, 'binary'],
  [Type.LargeBinary, 'large_binary'],
  [Type.BinaryView, 'binary_view'],
  [Type.Utf8, 'string'],
  [Type.LargeUtf8, 'large_string'],
  [Type.Utf8View, 'string_view'],
  [Type.List, 'list'],
  [Type.LargeList, 'large_list'],
  [LIST_VIEW, 'list_view'],
  [LARGE_LIST_VIEW, 'large_list_view'],
  [RUN_END_ENCODED, 'run_end_encoded'],
])

/** Such as `list<float32>`: pyarrow's names, with numpy's for numbers. */
export function typeName(type: DataType): string {
  const children = childFields(type)
  if (DataType.isInt(type)) return `${type.isSigned ? 'int' : 'uint'}${type.bitWidth}`
  if (DataType.isDecimal(type)) return `decimal${type.bitWidth}(${type.precision}, ${type.scale})`
  if (DataType.isDate(type)) return ['date32', 'date64'][type.unit]
  if (DataType.isTime(type)) return `time${type.bitWidth}[${TIME_UNITS[type.unit]}]`
  if (DataType.isDuration(type)) return `duration[${TIME_UNITS[type.unit]}]`
  if (DataType.isTimestamp(type))
    return `timestamp[${TIME_UNITS[type.unit]}${type.timezone ? `, ${type.timezone}` : ''}]`
  if (DataType.isInterval(type)) return `${['month', 'day_time', 'month_day_nano'][type.unit]}_interval`
  if (DataType.isFixedSizeBinary(type)) return `fixed_size_binary[${type.byteWidth}]`
  if (DataType.isFixedSizeList(type)) return `fixed_size_list<${unnamed(children)}>[${type.listSize}]`
  if (DataType.isMap(type)) return `map<${unnamed(childFields(children[0].type))}>`
  if (DataType.isStruct(type)) return `struct<${named(children)}>`
  if (DataType.isUnion(type)) return `${type.mode === UnionMode.Dense ? 'dense' : 'sparse'}_union<${named(children)}>`
  if (DataType.isDictionary(type))
    return `dictionary<${typeName(type.dictionary)}, ${typeName(type.indices)}${type.isOrdered ? ', ordered' : ''}>`
  return dtypeOf(type) ?? `${NAMES.get(type.typeId)}${children.length > 0 ? `<${unnamed(children)}>` : ''}`
}

function unnamed(fields: Field[]): string {
  return fields.map((field) => typeName(field.type)).join(', ')
}

function named(fields: Field[]): string {
  return fields.map((field) => `${field.name}: ${typeName(field.type)}`).join(', ')
}
