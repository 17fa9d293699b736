import { type Field, Struct } from 'apache-arrow'
import type { ArrayData } from '../arrow/array.ts'
import { extensionName } from '../arrow/metadata.ts'
import type { Decoder, Site } from './encoding.ts'
import { shapeEachRow } from './flat.ts'
import { fixedLength, flatDtype, isIntegerList } from './storage.ts'

/** The index of the field that is named as the shapes of `field`, or -1. */
export function shapesBeside(field: Field, siblings: Field[], indexOf: Map<string, number>): number {
  const index = indexOf.get(`${field.name}_shape`) ?? (field.name === 'data' ? indexOf.get('shape') : undefined)
  return index !== undefined && isIntegerList(siblings[index]) ? index : -1
}

export function withShapes(cells: ArrayData, shapes: ArrayData): ArrayData {
  return { type: new Struct([]), length: cells.length, validity: null, children: [cells, shapes] }
}

/**
 * A flat list NAME beside NAME_shape. Only a name joins them, and such a column may as well hold the shape before a
 * resize, so unless the first row fits they are left as two plain lists.
 */
export async function listWithShapeColumn(site: Site): Promise<Decoder | null> {
  const [{ field, shapes }, dtype] = [site, flatDtype(site.field)]
  if (!shapes || !dtype || extensionName(field)) return null
  const parts = { data: 0, shape: 1, dtype, rank: fixedLength(shapes.field.type) }
  const { declared, decode } = shapeEachRow(parts, { encoding: 'list_with_shape_column' })
  const first = await site.firstCell()
  const runs = first ? await decode(withShapes(first.cell, await shapes.cellAt(first.row)), {}) : []
  return runs[0]?.kind === 'invalid' ? null : { declared, decode, needsShapes: true }
}
