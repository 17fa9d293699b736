import { DataType, type Field, type Int, type Schema } from 'apache-arrow'
import type { Builder } from 'flatbuffers'
import { metadataBytes } from '../arrow/metadata.ts'
import * as fb from './fb.ts'

/** Dictionaries are numbered from 0 in the order of their fields, each before those within its values. */
export function encodeSchema(builder: Builder, schema: Schema): number {
  let dictionaries = 0

  function encodeField(field: Field): number {
    const dictionary = DataType.isDictionary(field.type) ? field.type : null
    const id = dictionary ? dictionaries++ : 0
    const type: DataType = dictionary?.dictionary ?? field.type
    const children = fb.Field.createChildrenVector(builder, (type.children ?? []).map(encodeField))
    const name = builder.createString(metadataBytes(field.name))
    const details = encodeType(builder, type)
    const metadata = encodeMetadata(builder, field.metadata)
    const encoding = dictionary ? encodeDictionary(builder, id, dictionary.indices, dictionary.isOrdered) : 0
    fb.Field.startField(builder)
    fb.Field.addName(builder, name)
    fb.Field.addNullable(builder, field.nullable)
    fb.Field.addTypeType(builder, type.typeId as number)
    fb.Field.addType(builder, details)
    fb.Field.addDictionary(builder, encoding)
    fb.Field.addChildren(builder, children)
    fb.Field.addCustomMetadata(builder, metadata)
    return fb.Field.endField(builder)
  }

  const fields = fb.Schema.createFieldsVector(builder, schema.fields.map(encodeField))
  return fb.Schema.createSchema(builder, fb.Endianness.Little, fields, encodeMetadata(builder, schema.metadata), 0)
}

function encodeMetadata(builder: Builder, metadata: Map<string, string>): number {
  if (metadata.size === 0) return 0
  const pairs = Array.from(metadata, ([key, value]) =>
    fb.KeyValue.createKeyValue(
      builder,
      builder.createString(metadataBytes(key)),
      builder.createString(metadataBytes(value)),
    ),
  )
  return fb.Field.createCustomMetadataVector(builder, pairs)
}

function encodeDictionary(builder: Builder, id: number, indices: Int, isOrdered: boolean): number {
  const indexType = encodeType(builder, indices)
  fb.DictionaryEncoding.startDictionaryEncoding(builder)
  fb.DictionaryEncoding.addId(builder, BigInt(id))
  fb.DictionaryEncoding.addIndexType(builder, indexType)
  fb.DictionaryEncoding.addIsOrdered(builder, isOrdered)
  return fb.DictionaryEncoding.endDictionaryEncoding(builder)
}

function encodeType(builder: Builder, type: DataType): number {
  if (DataType.isInt(type)) return fb.Int.createInt(builder, type.bitWidth, type.isSigned)
  if (DataType.isFloat(type)) return fb.FloatingPoint.createFloatingPoint(builder, type.precision)
  if (DataType.isDecimal(type)) return fb.Decimal.createDecimal(builder, type.precision, type.scale, type.bitWidth)
  if (DataType.isDate(type)) return fb.Date.createDate(builder, type.unit)
  if (DataType.isTime(type)) return fb.Time.createTime(builder, type.unit, type.bitWidth)
  if (DataType.isTimestamp(type))
    return fb.Timestamp.createTimestamp(builder, type.unit, type.timezone ? builder.createString(type.timezone) : 0)
  if (DataType.isDuration(type)) return fb.Duration.createDuration(builder, type.unit)
  if (DataType.isInterval(type)) return fb.Interval.createInterval(builder, type.unit)
  if (DataType.isFixedSizeBinary(type)) return fb.FixedSizeBinary.createFixedSizeBinary(builder, type.byteWidth)
  if (DataType.isFixedSizeList(type)) return fb.FixedSizeList.createFixedSizeList(builder, type.listSize)
  if (DataType.isMap(type)) return fb.Map.createMap(builder, type.keysSorted)
  if (DataType.isUnion(type))
    return fb.Union.createUnion(builder, type.mode, fb.Union.createTypeIdsVector(builder, type.typeIds))
  // Every other type is a table with no fields.
  builder.startObject(0)
  return builder.endObject()
}
