import { DataType, type Field, Schema } from 'apache-arrow'
import { sameItems } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { nullArray } from '../../formats/arrow/take.ts'
import { childFields, fieldAt, layoutOf, withChildren } from '../../formats/arrow/types.ts'
import type { FieldPath, Table } from '../../formats/table.ts'

// Writers that infer a schema for each shard give a column the type `null` where the shard has no value in it, and
// some call it required where it has no null. Such a shard is read with the types of its fellows.

export function hasNullType({ type }: Field): boolean {
  return DataType.isNull(type) || childFields(type).some(hasNullType)
}

/** The field, nullable where `other` is and with its types in place of `null`. The same object if that is no change. */
export function widened(field: Field, other: Field): Field {
  if (DataType.isNull(field.type))
    return DataType.isNull(other.type) ? field : other.clone({ name: field.name, nullable: true })
  const own = childFields(field.type)
  const others = childFields(other.type)
  const children = own.length === others.length ? own.map((child, index) => widened(child, others[index])) : own
  const type = sameItems(children, own) ? field.type : withChildren(field.type, children)
  const nullable = field.nullable || other.nullable
  return type === field.type && nullable === field.nullable ? field : field.clone({ type, nullable })
}

/** The same object if nothing is widened. */
export function widenedSchema(schema: Schema, other: Schema): Schema {
  const fields = schema.fields.map((field, index) => widened(field, other.fields[index]))
  if (sameItems(fields, schema.fields)) return schema
  // Features that call a column null would hide its pictures or its class names.
  const features = schema.fields.some(hasNullType) && other.metadata.get('huggingface')
  return new Schema(
    fields,
    new Map(features ? [...schema.metadata, ['huggingface', features]] : schema.metadata),
    new Map(),
  )
}

function retyped(array: ArrayData, type: DataType): ArrayData {
  if (DataType.isNull(array.type)) return nullArray(type, array.length)
  const fields = childFields(type)
  if (fields.length === 0) return array
  return { ...array, type, children: array.children.map((child, index) => retyped(child, fields[index].type)) }
}

/** A null row of a fixed size still has its slots. */
function nullBytes(type: DataType): number {
  const layout = layoutOf(type)
  if ('width' in layout) return layout.width
  const inner = childFields(type).reduce((sum, child) => sum + nullBytes(child.type), 0)
  return layout.kind === 'fixedList' ? layout.size * inner : layout.kind === 'struct' ? inner : 1
}

export function widenedTable(table: Table, common: Schema): Table {
  const schema = widenedSchema(table.schema, common)
  const isAllNull = (path: FieldPath): boolean =>
    !table.unreadable.has(path[0]) &&
    path.some((_, depth) => DataType.isNull(fieldAt(table.schema, path.slice(0, depth + 1)).type))
  return {
    ...table,
    schema,
    encoded: undefined,
    async read(path, start, end, context) {
      const { type } = fieldAt(schema, path)
      return isAllNull(path) ? nullArray(type, end - start) : retyped(await table.read(path, start, end, context), type)
    },
    async weigh(path, row, context, until) {
      if (!isAllNull(path)) return table.weigh(path, row, context, until)
      return { end: table.rows, bytesPerRow: nullBytes(fieldAt(schema, path).type) }
    },
  }
}
