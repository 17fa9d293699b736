import { DataType, type Field } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { extensionName } from '../arrow/metadata.ts'
import { CONTAINERS } from '../containers.ts'
import type { Context } from '../context.ts'
import type { FieldPath, Table } from '../table.ts'
import type { BadColumn, TensorColumn } from './column.ts'
import type { Site } from './encoding.ts'
import { childFeature, imageFeature, rowFeature } from './features.ts'
import { findDecoder, stepMember } from './index.ts'
import { pixelColumns } from './pixel-columns.ts'
import { shapesBeside } from './shape-column.ts'
import { checkLimits } from './shapes.ts'
import { memberField, withMembers } from './steps.ts'
import { listItem } from './storage.ts'
import { findFirstCell, tableColumn } from './table-column.ts'

interface Parent {
  path: FieldPath
  prefix: string
  feature: unknown
  /** The list of structs above, if there is one. */
  steps?: FieldPath
}

type Found = TensorColumn | (BadColumn & { path: FieldPath })

/** Arrow lets fields share a name. Later ones become "name (2)", so that each can be asked for. */
export function uniqueNames(names: string[]): string[] {
  const [taken, copies] = [new Set(names), new Map<string, number>()]
  return names.map((name) => {
    let copy = (copies.get(name) ?? 0) + 1
    while (copy > 1 && taken.has(`${name} (${copy})`)) copy++
    copies.set(name, copy)
    return copy === 1 ? name : `${name} (${copy})`
  })
}

function siteAt(table: Table, field: Field, path: FieldPath, feature: unknown, context: Context): Site {
  let first: ReturnType<Site['firstCell']> | undefined
  return {
    field,
    image: imageFeature(feature),
    firstCell: () => (first ??= findFirstCell(table, path, context)),
    cellAt: (row) => table.read(path, row, row + 1, context),
  }
}

/** The children of an extension type, such as a variant, are its own business. */
export function isPlainStruct(field: Field): boolean {
  return DataType.isStruct(field.type) && !extensionName(field)
}

async function search(table: Table, fields: Field[], parent: Parent, context: Context): Promise<Found[]> {
  const indexOf = new Map(fields.map((field, index) => [field.name, index]))
  const unreadable = (index: number): string | undefined => table.unreadable.get(parent.path[0] ?? index)

  const searchField = async (field: Field, index: number): Promise<Found[]> => {
    const [name, path, feature] = [
      parent.prefix + field.name,
      [...parent.path, index],
      childFeature(parent.feature, field.name),
    ]
    const { steps } = parent
    const site = siteAt(table, steps ? memberField(table, steps, path) : field, path, feature, context)
    const beside = steps ? -1 : shapesBeside(field, fields, indexOf)
    const shapePath = [...parent.path, beside]
    if (beside >= 0 && !unreadable(beside)) site.shapes = siteAt(table, fields[beside], shapePath, undefined, context)
    const inner = { path, prefix: `${name}.`, feature, steps }
    try {
      if (unreadable(index)) throw new UserError(unreadable(index))
      const decoder = await (steps ? stepMember(site) : findDecoder(site))
      if (decoder) {
        checkLimits(decoder.declared)
        const column = tableColumn(table, decoder, { name, path, ...(decoder.needsShapes && { shapePath }) })
        // An array file shows its arrays as canonical tensors, but that is not how it stores them.
        const { arrays, declares } = CONTAINERS[table.format]
        const saved = table.views?.[index]
        const parts = decoder.showsChildren ? await search(table, field.type.children, inner, context) : []
        return [
          { ...column, ...(arrays ?? declares), ...(saved && { saved }), ...(steps && { inSteps: true }) },
          ...parts.map((part) => ({ ...part, partOf: name })),
        ]
      }
    } catch (error) {
      if (error instanceof UserError) return [{ name, path, error: error.message }]
      throw error
    }
    if (isPlainStruct(field)) return search(table, field.type.children, inner, context)
    const item = steps || extensionName(field) ? null : listItem(field)
    if (!item || !isPlainStruct(item)) return []
    return search(withMembers(table, path), item.type.children, { ...inner, path: [...path, 0], steps: path }, context)
  }

  const found = (await Promise.all(fields.map(searchField))).flat()
  const shapeColumns = new Set(found.map((column) => ('read' in column ? column.shapePath?.join() : undefined)))
  return found.filter(({ path }) => !shapeColumns.has(path.join()))
}

/** Reads at most a first cell of the fields whose type does not say what they hold. */
export async function findColumns(
  table: Table,
  context: Context,
): Promise<{ columns: TensorColumn[]; badColumns: BadColumn[] }> {
  const inFields = await search(
    table,
    table.schema.fields,
    { path: [], prefix: '', feature: rowFeature(table.schema) },
    context,
  )
  const found = [...inFields, ...pixelColumns(table)]
  const names = uniqueNames(found.map(({ name }) => name))
  const named = found.map((column, index) => ({ ...column, name: names[index] }))
  const bad = named.flatMap((column) => ('error' in column ? [{ name: column.name, error: column.error }] : []))
  return { columns: named.filter((column) => 'read' in column), badColumns: [...bad, ...(table.arrays?.leftOut ?? [])] }
}
