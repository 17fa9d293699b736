import { extensionName } from '../arrow/metadata.ts'
import type { Decoder, Site } from './encoding.ts'
import { dataAndShape, shapeEachRow } from './flat.ts'

/** What polars and DuckDB leave of a variable-shape tensor. In a wider struct, the two are a list and its shapes. */
export function dataShapeStruct({ field }: Site): Decoder | null {
  const parts = dataAndShape(field)
  if (!parts || field.type.children.length !== 2) return null
  return shapeEachRow(parts, { encoding: extensionName(field) ?? 'data_shape_struct' })
}
