import type { Context } from '../formats/context.ts'
import type { BadColumn, ColumnInfo, TensorColumn } from '../formats/encodings/column.ts'
import type { Location } from '../formats/sources/source.ts'
import type { Codec, Format, Table } from '../formats/table.ts'

export interface OpenOptions {
  /** 0 makes rows of an array file's first dimension; 'auto' does so where that is plainly a batch. */
  rowsAxis?: 0 | 'auto'
  /** Open the file as one row of bytes, whatever it holds. */
  raw?: boolean
}

/** One file, with the tensor columns found in it. */
export interface OpenFile {
  table: Table
  columns: TensorColumn[]
  badColumns: BadColumn[]
}

export interface Shard {
  location: Location
  firstRow: number
  rows: number
  /** Opens the file on first use; only the most recently used shards stay open. */
  open(context: Context): Promise<OpenFile>
}

/** What the page and the terminal show of a data set, as plain JSON. */
export interface DatasetInfo {
  name: string
  format: Format
  codec: Codec
  rows: number
  bytes: number
  files: number
  /** Every top-level column, with the names of the tensor columns at or inside it. */
  fields: { name: string; type: string; tensors: string[] }[]
  columns: ColumnInfo[]
  badColumns: BadColumn[]
  /** For array files: whether the first dimension is the rows, or could be. */
  rowsAxis: 'on' | 'available' | null
}

/** One or more files with one schema and running row numbers. */
export interface Dataset {
  info: DatasetInfo
  /** With 'auto' decided, so that another worker can open a shard in the same way. */
  options: OpenOptions
  shards: Shard[]
  /** The folder's other files. */
  sideFiles: Location[]
  close(): Promise<void>
}
