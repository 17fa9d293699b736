import type { DataType } from 'apache-arrow'
import type { Storage } from './format.ts'

/**
 * How each type that was read from Parquet was stored, so that the writer can keep what Arrow has no word for: ENUM,
 * BSON, geometry, INT96. Field metadata would leak into Arrow files; this lapses as soon as a column gets a new type.
 */
export const origins = new WeakMap<DataType, Storage>()
