import type { Field } from 'apache-arrow'
import { elementCount, sameItems } from '../../core/tensor/tensor.ts'
import { typeName } from '../../formats/arrow/type-name.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { childFeature, classNames, rowFeature } from '../../formats/encodings/features.ts'
import { isPlainStruct, uniqueNames } from '../../formats/encodings/find-columns.ts'
import type { FieldPath } from '../../formats/table.ts'
import type { Dataset } from '../../dataset/dataset.ts'

/** A column of the row table: a tensor column, or an ordinary field, with plain structs taken apart. */
export interface TableField {
  name: string
  type: string
  path: FieldPath
  /** A tensor column has a picture, and text too where its shape varies or its values are few. */
  shows: 'picture' | 'both' | 'text'
  /** Whether rows can be filtered and sorted by it. */
  comparable: boolean
  /** A tensor column that rows can be filtered by all the same. */
  listsClasses?: boolean
  /** How Hugging Face `datasets` describes it, which names its classes. */
  feature?: unknown
}

/** A tensor with no more elements is listed as text. */
export const FEW_ELEMENTS = 16
/** With more columns than this, the tensors come first, or their pictures could be out of sight. */
const WIDE_TABLE = 8

function tensorField({ name, dtype, shape }: ColumnInfo, path: FieldPath, feature?: unknown): TableField {
  const shows = shape && elementCount(shape) > FEW_ELEMENTS ? 'picture' : 'both'
  return { name, type: dtype, path, shows, comparable: false, listsClasses: Boolean(classNames(feature)), feature }
}

export async function tableFields({ info, shards }: Dataset, context: Context): Promise<TableField[]> {
  const { table, columns } = await (shards.find(({ rows }) => rows > 0) ?? shards[0]).open(context)
  const tensorNames = new Map(columns.map(({ path, name }) => [path.join(), name]))
  const keptPaths = new Map(columns.map(({ path, keptPath }) => [path.join(), keptPath]))
  const tensors = new Map(info.columns.map((column) => [column.name, column]))
  const within = (fields: Field[], parent: FieldPath, prefix: string, features: unknown): TableField[] => {
    const names = uniqueNames(fields.map(({ name }) => prefix + name))
    return fields.flatMap((field, index): TableField[] => {
      const path = [...parent, index]
      const feature = childFeature(features, field.name)
      const tensor = tensorNames.has(path.join()) && tensors.get(tensorNames.get(path.join())!)
      const kept = keptPaths.get(path.join())
      const beside = kept
        ? within(field.type.children, path, `${names[index]}.`, feature).filter((child) => sameItems(child.path, kept))
        : []
      if (tensor) return [tensorField(tensor, path, feature), ...beside]
      if (info.fields[path[0]].isElement) return []
      const comparable = !table.unreadable.has(path[0])
      if (comparable && isPlainStruct(field) && field.type.children.length > 0)
        return within(field.type.children, path, `${names[index]}.`, feature)
      const members = columns.filter(
        (column) => tensors.has(column.name) && sameItems(column.path.slice(0, path.length), path),
      )
      return [
        ...members.map((member) => tensorField(tensors.get(member.name)!, member.path)),
        {
          name: names[index],
          type: typeName(field.type),
          path,
          shows: 'text',
          comparable,
          feature,
        },
      ]
    })
  }
  const all = within(table.schema.fields, [], '', rowFeature(table.schema))
  const isText = ({ shows }: TableField): number => Number(shows === 'text')
  return all.length > WIDE_TABLE ? all.toSorted((a, b) => isText(a) - isText(b)) : all
}
