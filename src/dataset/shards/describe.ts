import { sameItems } from '../../core/tensor/tensor.ts'
import { typeName } from '../../formats/arrow/type-name.ts'
import type { ColumnInfo, TensorColumn } from '../../formats/encodings/column.ts'
import { isListedShape, membersOf } from '../../formats/encodings/members.ts'
import type { DatasetInfo, OpenFile } from '../dataset.ts'

/** What a file's schema and first cells say. */
export type Description = Pick<DatasetInfo, 'fields' | 'columns' | 'listedShapes' | 'badColumns' | 'rowsAxis'>

function infoOf(column: TensorColumn): ColumnInfo {
  const { path: _path, shapePath: _shapePath, morePaths: _morePaths, keptPath: _keptPath, ...rest } = column
  return Object.fromEntries(Object.entries(rest).filter(([, value]) => typeof value !== 'function')) as typeof rest
}

export function describeFile({ table, columns, badColumns }: OpenFile): Description {
  const fields: Description['fields'] = table.schema.fields.map(({ name, type }) => ({
    name,
    type: typeName(type),
    tensors: [],
  }))
  for (const { name, path, morePaths } of columns) {
    for (const [index] of [path, ...(morePaths ?? [])]) {
      fields[index].tensors.push(name)
      if (morePaths) fields[index].isElement = true
    }
  }
  const listedShapes = membersOf(table.schema)
    .filter((member) => isListedShape(member) && !columns.some(({ name }) => name === member.name))
    .map(({ name }) => name)
  return { fields, listedShapes, columns: columns.map(infoOf), badColumns, rowsAxis: table.arrays?.rowsAxis ?? null }
}

function common(a: ColumnInfo, b: ColumnInfo): ColumnInfo {
  if (sameItems(a.shape, b.shape) && a.shape) return a
  const [ours, theirs] = [a.shape ?? a.uniformShape, b.shape ?? b.uniformShape]
  const sizes =
    ours && ours.length === theirs?.length ? ours.map((size, dim) => (size === theirs[dim] ? size : null)) : null
  return { ...a, shape: null, uniformShape: sizes }
}

/** What holds for the shards together. A column that is bad in one of them is bad. */
export function mergeDescriptions(
  shards: { name: string; description: Description }[],
  namesFiles: boolean,
): Description {
  const { fields, listedShapes, rowsAxis, columns: first } = shards[0].description
  const columns = new Map(first.map((column) => [column.name, column]))
  const errors = new Map<string, string>()
  for (const { name: file, description } of shards) {
    for (const column of description.columns) {
      const known = columns.get(column.name)
      if (!known) continue
      const { saved, ...rest } = common(known, column)
      columns.set(
        column.name,
        saved && JSON.stringify(saved) === JSON.stringify(column.saved) ? { ...rest, saved } : rest,
      )
    }
    for (const { name, error } of description.badColumns) {
      if (!errors.has(name)) errors.set(name, namesFiles ? `${file}: ${error}` : error)
    }
  }
  return {
    fields: fields.map((field) => ({ ...field, tensors: field.tensors.filter((name) => !errors.has(name)) })),
    columns: [...columns.values()].filter(({ name }) => !errors.has(name)),
    badColumns: Array.from(errors, ([name, error]) => ({ name, error })),
    listedShapes,
    rowsAxis,
  }
}
