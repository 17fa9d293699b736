import type { Field } from 'apache-arrow'
import { typeName } from '../../formats/arrow/type-name.ts'
import { CONTAINERS } from '../../formats/containers.ts'
import { childFeature, classNames, rowFeature } from '../../formats/encodings/features.ts'
import type { Table } from '../../formats/table.ts'
import type { Description } from './describe.ts'
import { hasNullType, widened } from './widen.ts'

/** What shards must share, for each field. A tensor's sizes are not part of it, since Ray gives each block its own. */
export interface Signature {
  /** Equal for equal signatures. */
  key: string
  fields: { field: Field; storage: string; classes: string }[]
}

function plainName({ type }: Field): string {
  return typeName(type).replace(/large_|_view/g, '')
}

function classesIn({ type }: Field, feature: unknown, isItem = false): unknown[] {
  const names = !isItem && classNames(feature)
  if (names) return [names]
  // The features skip a list's item, as `childFeature` does.
  return (type.children ?? []).flatMap((child: Field) => {
    const member = childFeature(feature, child.name)
    return member ? classesIn(child, member) : classesIn(child, feature, true)
  })
}

export function signatureOf({ format, schema }: Table, description: Description): Signature {
  const byName = new Map(description.columns.map((column) => [column.name, column]))
  const layoutOf = (name: string): unknown => [byName.get(name)?.dimNames, byName.get(name)?.permutation]
  const storageOf = (field: Field, tensors: string[]): unknown => {
    const column = tensors.length === 1 ? byName.get(field.name) : undefined
    const storage = plainName(field)
    // A grey picture may lie among colour ones, but labels stay apart.
    if (column && CONTAINERS[format].arrays) return [column.dtype, (column.shape?.length ?? 0) > 1]
    // What binary cells hold is only a guess from the first of them.
    if (tensors.length === 0 || (storage.includes('binary') && column?.dtype !== 'bfloat16')) return storage
    return [column?.dtype ?? storage.replace(/>\[\d+\]/g, '>'), tensors.map(layoutOf)]
  }
  const features = rowFeature(schema)
  const fields = schema.fields.map((field, index) => ({
    field,
    storage: JSON.stringify(storageOf(field, description.fields[index].tensors)),
    classes: JSON.stringify(classesIn(field, childFeature(features, field.name))),
  }))
  return { key: JSON.stringify(fields.map(({ field, storage, classes }) => [field.name, storage, classes])), fields }
}

/** The first field in which two shards differ, and whether only in its class names; null if they agree. */
export function differenceOf(a: Signature, b: Signature): { index: number; inClasses: boolean } | null {
  for (let index = 0; index < Math.max(a.fields.length, b.fields.length); index++) {
    const ours = a.fields.at(index)
    const theirs = b.fields.at(index)
    if (!ours || !theirs || ours.field.name !== theirs.field.name) return { index, inClasses: false }
    if (hasNullType(ours.field) || hasNullType(theirs.field)) {
      const alike = plainName(widened(ours.field, theirs.field)) === plainName(widened(theirs.field, ours.field))
      if (!alike) return { index, inClasses: false }
    } else if (ours.storage !== theirs.storage) return { index, inClasses: false }
    else if (ours.classes !== theirs.classes) return { index, inClasses: true }
  }
  return null
}
