import { DataType, type Field, type Schema } from 'apache-arrow'
import { isNamedAsShapes } from '../../core/render/annotations/annotation.ts'
import { exactReader } from '../../core/tensor/dtype.ts'
import type { ArrayData } from '../arrow/array.ts'
import { resolveRow, rowBytes, rowSpan } from '../arrow/row.ts'
import { dtypeOf, isText } from '../arrow/types.ts'
import type { FieldPath } from '../table.ts'
import { childFeature, rowFeature } from './features.ts'
import { isPlainStruct } from './find-columns.ts'
import { flatDtype, listItem } from './storage.ts'

/** A field that is no struct, however deep it lies in structs and lists of them. */
export interface Member {
  /** Dotted, as a tensor column's is. */
  name: string
  field: Field
  /** What a table can read: the field itself, or the outermost list around it. */
  path: FieldPath
  /** From there, which child to take of each struct. */
  inner: number[]
  feature: unknown
}

export type PlainValue = number | string | null | PlainValue[]

export function membersOf(schema: Schema): Member[] {
  const within = (member: Member): Member[] => {
    const { name, field, path, inner, feature } = member
    const struct = listItem(field) ?? field
    if (!isPlainStruct(struct)) return [member]
    const isListed = struct !== field || inner.length > 0
    return struct.type.children.flatMap((child: Field, index: number) =>
      within({
        name: `${name}.${child.name}`,
        field: child,
        path: isListed ? path : [...path, index],
        inner: isListed ? [...inner, index] : [],
        feature: childFeature(feature, child.name),
      }),
    )
  }
  const features = rowFeature(schema)
  return schema.fields.flatMap((field, index) =>
    within({ name: field.name, field, path: [index], inner: [], feature: childFeature(features, field.name) }),
  )
}

/** Whether each struct of a list has a box or points there. */
export function isListedShape({ name, field, inner }: Member): boolean {
  const item = listItem(field)
  return isNamedAsShapes(name) && inner.length === 1 && item !== null && (flatDtype(field) ?? flatDtype(item)) !== null
}

/** A member's numbers and texts in one cell, with an array for each list. Other types are null. */
export function plainValue(column: ArrayData, index: number, inner: number[]): PlainValue {
  const cell = resolveRow(column, index)
  if (!cell) return null
  const [array, row] = cell
  const { type, children } = array
  if (isText(type)) return new TextDecoder().decode(rowBytes(array, row))
  const dtype = dtypeOf(type)
  if (dtype && dtype !== 'bool') return Number(exactReader(dtype, rowBytes(array, row))(0))
  if (DataType.isStruct(type)) return inner.length > 0 ? plainValue(children[inner[0]], row, inner.slice(1)) : null
  if (array.values) return null
  const [start, end] = rowSpan(array, row)
  return Array.from({ length: end - start }, (_, at) => plainValue(children[0], start + at, inner))
}
