import type { DataType } from 'apache-arrow'
import type { Storage } from './format.ts'

/**
 * How each type that was read from Parquet was stored, so that the writer can keep what Arrow has no word for: ENUM,
 * BSON, geometry, INT96. Field metadata would leak into Arrow files; this lapses as soon as a column gets a new type.
 */
export const origins = new WeakMap<DataType, Storage>()

/** Whether the file says what a binary type's bytes mean. */
export function isAnnotated(type: DataType): boolean {
  const origin = origins.get(type)
  return origin?.logical !== undefined || origin?.converted !== undefined
}
