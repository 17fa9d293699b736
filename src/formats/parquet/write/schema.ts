import { DataType, type Schema } from 'apache-arrow'
import { UserError } from '../../../core/errors.ts'
import { typeName } from '../../arrow/type-name.ts'
import { Converted, FIELD_ID, Logical, Repetition, type SchemaElement, type Storage } from '../format.ts'
import { isList, type Node, nodeOf } from '../node.ts'
import { origins } from '../origin.ts'
import { storageOf } from './storage.ts'
import { logicalThrift, thriftBytes } from './thrift.ts'

/** One of Parquet's columns: a leaf of the schema. */
export interface ColumnPlan {
  /** The index of the top-level field, then of a child at each step down. */
  route: number[]
  /** From the top-level field to the leaf. */
  nodes: Node[]
  /** Its path in Parquet's schema. */
  names: string[]
  storage: Storage
}

/** Parquet's schema, depth first, and its columns. Refuses a type that Parquet cannot hold. */
export function planSchema(schema: Schema): { elements: SchemaElement[]; columns: ColumnPlan[] } {
  const elements: SchemaElement[] = [{ name: 'schema', childCount: schema.fields.length }]
  const columns: ColumnPlan[] = []

  const add = (node: Node, name: string, index: number, above: Omit<ColumnPlan, 'storage'>): void => {
    const { field, layout, children } = node
    const here = { route: [...above.route, index], nodes: [...above.nodes, node], names: [...above.names, name] }
    const id = field.metadata.get(FIELD_ID) ?? ''
    const element = {
      name,
      repetition: field.nullable ? Repetition.optional : Repetition.required,
      fieldId: /^\d+$/.test(id) && Number(id) < 2 ** 31 ? Number(id) : undefined,
    }
    if (DataType.isMap(field.type)) {
      const [entries] = children
      elements.push(
        { ...element, childCount: 1, converted: Converted.map, logical: { [Logical.map]: {} } },
        { name: 'key_value', repetition: Repetition.repeated, childCount: 2 },
      )
      const pair = { route: [...here.route, 0], nodes: [...here.nodes, entries], names: [...here.names, 'key_value'] }
      entries.children.forEach((child, place) => add(child, place === 0 ? 'key' : 'value', place, pair))
    } else if (isList(layout)) {
      elements.push(
        { ...element, childCount: 1, converted: Converted.list, logical: { [Logical.list]: {} } },
        { name: 'list', repetition: Repetition.repeated, childCount: 1 },
      )
      add(children[0], 'element', 0, { ...here, names: [...here.names, 'list'] })
    } else if (layout.kind === 'struct' && children.length > 0) {
      const origin = origins.get(field.type)?.logical
      const logical = origin?.[Logical.list] || origin?.[Logical.map] ? undefined : origin
      elements.push({ ...element, childCount: children.length, logical })
      children.forEach((child, place) => add(child, child.field.name, place, here))
    } else {
      const storage = storageOf(field)
      if (!storage) {
        throw new UserError(
          `Parquet cannot hold the type ${typeName(field.type)} of the column "${here.nodes[0].field.name}"; write an Arrow file instead`,
        )
      }
      elements.push({ ...storage, ...element, childCount: undefined })
      columns.push({ ...here, storage })
    }
  }
  schema.fields.forEach((field, index) => add(nodeOf(field), field.name, index, { route: [], nodes: [], names: [] }))
  elements.forEach(checkAnnotation)
  return { elements, columns }
}

/** An annotation that is unknown is kept as it was read, so a damaged one gets this far. */
function checkAnnotation({ name, logical }: SchemaElement): void {
  try {
    if (logical) thriftBytes(logicalThrift(logical))
  } catch (cause) {
    throw new UserError(`The Parquet file is damaged: the annotation of "${name}" is malformed`, { cause })
  }
}
