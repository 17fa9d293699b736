import type { Schema } from 'apache-arrow'
import type { SavedView } from '../core/memory/format.ts'
import type { StoredArray } from './arrays/rows.ts'
import type { ArrayData } from './arrow/array.ts'
import type { Context } from './context.ts'

export type Format = 'parquet' | 'arrow' | 'arrows' | 'npy' | 'npz' | 'safetensors' | 'torch' | 'images' | 'raw'

export type Codec = 'none' | 'snappy' | 'gzip' | 'brotli' | 'zstd' | 'lz4' | 'lzo'

/** The index of a top-level field, then of a child at each level below it. A table reads through structs only. */
export type FieldPath = readonly number[]

export interface Weight {
  /** Of the row group or batch. */
  end: number
  /** Once decoded. */
  bytesPerRow: number
}

/** A field that takes less in a whole row group or batch is not worth weighing more finely. */
export const EVEN_ENOUGH_BYTES = 16 * 2 ** 20

/** A top-level field of one row group, as it is stored. Only its own container's writer knows its chunks. */
export interface EncodedField<Chunk = unknown> {
  bytes: number
  chunks: Chunk[]
}

export interface EncodedGroup {
  end: number
  bytes: number
  /** Null for a field that the file does not hold, or that cannot be read. */
  field(top: number): EncodedField | null
}

/** One open file, as its container shows it. Calls may overlap, and any may be cancelled without harm to the rest. */
export interface Table {
  format: Format
  /** Metadata that is not UTF-8 is kept without loss; see `arrow/metadata.ts`. */
  schema: Schema
  rows: number
  /** The codec of most of the file's bytes. */
  codec: Codec
  /** Why a top-level field cannot be read, by its index. The other fields still can. */
  unreadable: ReadonlyMap<number, string>
  /** Array files only: whether the first dimension is the rows or could be, and why some arrays are then left out. */
  arrays?: { rowsAxis: 'on' | 'available' | null; leftOut: { name: string; error: string }[] }
  /** By a top-level field's index, where the file stores strides. */
  views?: (SavedView | undefined)[]
  /** Array files only: every array as the file holds it, and what else it has that is left out. */
  stored?: { arrays: StoredArray[]; leftOut: { name: string; error: string }[] }
  /** Rows `start` to `end` of one field. A row in which a struct above the field is null comes as null. */
  read(path: FieldPath, start: number, end: number, context: Context): Promise<ArrayData>
  /** False where the footer or the headers show that no row of the field is null. Left out where none can be. */
  mayHaveNulls?(path: FieldPath, context: Context): Promise<boolean>
  /**
   * For sizing reads: the field's mean in the row group or batch that holds `row`. With `until`, which lies within that,
   * the mean of only the rows from one to the other, as nearly as offsets and page headers tell.
   */
  weigh(path: FieldPath, row: number, context: Context, until?: number): Promise<Weight>
  /** The row group that holds `row`, where a writer may copy its fields. */
  encoded?: (row: number) => EncodedGroup
}
