import { type Dictionary, type Field, Type } from 'apache-arrow'
import { extensionMetadata, extensionName } from './metadata.ts'
import { typeName } from './type-name.ts'
import { childFields, isText, layoutOf } from './types.ts'

/** Whether rows of `other` can be written under `field` and mean the same. Large and view variants are alike. */
export function canHold(field: Field, other: Field): boolean {
  if (extensionName(field) !== extensionName(other) || extensionMetadata(field) !== extensionMetadata(other))
    return false
  if (other.nullable && !field.nullable) return false
  const [layout, otherLayout] = [layoutOf(field.type), layoutOf(other.type)]
  if (JSON.stringify(layout) !== JSON.stringify(otherLayout) || isText(field.type) !== isText(other.type)) return false
  if (layout.kind === 'fixed') return typeName(field.type) === typeName(other.type)
  if (field.type.typeId === Type.Dictionary) {
    const [values, otherValues] = [field, other].map((each) =>
      each.clone({ type: (each.type as Dictionary).dictionary }),
    )
    return canHold(values, otherValues)
  }
  const [children, others] = [childFields(field.type), childFields(other.type)]
  const alike = (child: Field, index: number): boolean =>
    canHold(child, others[index]) && (layout.kind !== 'struct' || child.name === others[index].name)
  return children.length === others.length && children.every(alike)
}
