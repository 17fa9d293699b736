import { type DataType, Field, List, Null, Struct } from 'apache-arrow'
import { LIMITS } from '../../../core/limits.ts'
import { EXTENSION_METADATA, EXTENSION_NAME } from '../../arrow/metadata.ts'
import { childFields, mapType, tooDeep } from '../../arrow/types.ts'
import { Converted, FIELD_ID, Logical, Physical, Repetition, type SchemaElement } from '../format.ts'
import { origins } from '../origin.ts'
import { extensionOf, leafType } from './leaf-type.ts'
import { damaged } from './thrift.ts'

interface Tree extends SchemaElement {
  children: Tree[]
}

/** A top-level field, with the elements of its columns. */
export interface TopField {
  field: Field
  leaves: SchemaElement[]
  /** Why it cannot be read. */
  fault: string | null
}

/** The fields that Parquet's own schema describes. Their nullability and lists give back its levels exactly. */
export function topFields(elements: SchemaElement[]): TopField[] {
  return treeOf(elements).children.map((tree) => {
    const ends = endsOf(tree)
    const fault = ends.map(faultOf).find(Boolean) ?? null
    const field = fault ? new Field(tree.name, new Null(), true) : fieldOf(tree)
    if (depthOf(field) > LIMITS.nesting) throw tooDeep()
    return { field, leaves: ends.filter((end) => end.physical !== undefined), fault }
  })
}

function depthOf({ type }: Field): number {
  return 1 + childFields(type).reduce((most, child) => Math.max(most, depthOf(child)), 0)
}

function treeOf(elements: SchemaElement[]): Tree {
  let next = 0
  const take = (depth: number): Tree => {
    const element = elements[next++]
    if (!element) throw damaged('its schema ends too soon')
    // A list takes two elements.
    if (depth > 2 * LIMITS.nesting) throw tooDeep()
    const children: Tree[] = []
    while (children.length < (element.childCount ?? 0)) children.push(take(depth + 1))
    return { ...element, children }
  }
  const root = take(0)
  if (next < elements.length) throw damaged('its schema has fields that belong nowhere')
  return root
}

function endsOf(tree: Tree): Tree[] {
  return tree.children.length === 0 ? [tree] : tree.children.flatMap(endsOf)
}

function faultOf({ name, physical, length = 0 }: Tree): string | null {
  if (physical === undefined) return `The group "${name}" has no fields`
  if (physical < 0 || physical > Physical.fixed) return `"${name}" has the unknown Parquet type ${physical}`
  return physical === Physical.fixed && length <= 0
    ? `"${name}" has an invalid fixed length; the file is damaged`
    : null
}

function isRepeated(tree: Tree): boolean {
  return tree.repetition === Repetition.repeated
}

function fieldOf(tree: Tree): Field {
  if (!isRepeated(tree)) return valueField(tree)
  // Outside a list or a map, a repeated field is a required list of required elements.
  return new Field(tree.name, new List(valueField({ ...tree, fieldId: undefined })), false, idOf(tree))
}

/** The field of one value of an element, however often it repeats. */
function valueField(tree: Tree): Field {
  const metadata = idOf(tree)
  const extension = extensionOf(tree)
  if (extension) metadata.set(EXTENSION_NAME, extension).set(EXTENSION_METADATA, '')
  const type = tree.children.length === 0 ? leafType(tree) : groupType(tree)
  origins.set(type, tree)
  return new Field(tree.name, type, tree.repetition === Repetition.optional, metadata)
}

function idOf({ fieldId = -1 }: Tree): Map<string, string> {
  return new Map(fieldId >= 0 ? [[FIELD_ID, String(fieldId)]] : [])
}

/** By the backward-compatibility rules for lists and maps in LogicalTypes.md. */
function groupType({ name, children, converted, logical }: Tree): DataType {
  const [middle] = children
  const [first] = middle.children
  if (children.length === 1 && isRepeated(middle)) {
    if (logical?.[Logical.list] || converted === Converted.list) {
      const isElement =
        middle.children.length !== 1 || isRepeated(first) || ['array', `${name}_tuple`].includes(middle.name)
      return new List(isElement ? valueField(middle) : fieldOf(first))
    }
    if (logical?.[Logical.map] || converted === Converted.map || converted === Converted.mapKeyValue) {
      const fields = middle.children.map(fieldOf)
      if (fields.length === 2) return mapType(new Field('entries', new Struct(fields), false), false)
      // Arrow has no map without values.
      if (fields.length === 1) return new List(fields[0])
    }
  }
  return new Struct(children.map(fieldOf))
}
