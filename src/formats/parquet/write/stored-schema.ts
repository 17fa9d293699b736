// What `ARROW:schema` says, where Arrow's own types would be untrue of the file.
import { DataType, Dictionary, Field, FixedSizeBinary, Int, Schema } from 'apache-arrow'
import type { ArrayData } from '../../arrow/array.ts'
import { indexCapacity } from '../../arrow/dictionary.ts'
import { rowKey } from '../../arrow/row.ts'
import { childFields, withChildren } from '../../arrow/types.ts'
import { INTERVAL_BYTES } from '../interval.ts'

/** A key for each entry of a chunk's dictionary, where the indices are narrow enough for a file to outgrow them. */
export function categoriesOf(type: DataType, { dictionary }: ArrayData): string[] | undefined {
  if (!dictionary || !DataType.isDictionary(type) || type.indices.bitWidth >= 32) return undefined
  return Array.from({ length: dictionary.length }, (_, entry) => rowKey(dictionary, entry))
}

/** `categories` counts those of each of Parquet's columns in the whole file, since readers merge them. */
export function storedSchema({ fields, metadata }: Schema, categories: number[]): Schema {
  let column = 0
  const stored = ({ name, type, nullable, metadata: own }: Field): Field => {
    const children = childFields(type)
    const storedType =
      children.length > 0 ? withChildren(type, children.map(stored)) : leafType(type, categories[column++])
    return new Field(name, storedType, nullable, own)
  }
  return new Schema(fields.map(stored), metadata)
}

function leafType(type: DataType, categories: number): DataType {
  // As pyarrow and polars read one.
  if (DataType.isInterval(type)) return new FixedSizeBinary(INTERVAL_BYTES)
  if (!DataType.isDictionary(type) || categories <= indexCapacity(type.indices)) return type
  const indices = new Int(true, categories <= 2 ** 15 ? 16 : 32) as Dictionary['indices']
  return new Dictionary(type.dictionary as DataType, indices, null, type.isOrdered)
}
