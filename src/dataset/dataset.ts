import type { OpenOptions } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import type { BadColumn, ColumnInfo, TensorColumn } from '../formats/encodings/column.ts'
import type { Location, OpenSource } from '../formats/sources/source.ts'
import type { Codec, Format, Table } from '../formats/table.ts'
import type { Partition } from './shards/partitions.ts'

export type { OpenOptions }

/** How the browser or the command line reads files. */
export interface Reader {
  openSource: OpenSource
}

/** One file, with the tensor columns found in it. */
export interface OpenFile {
  table: Table
  columns: TensorColumn[]
  badColumns: BadColumn[]
}

/** All that it takes to open a shard as its data set does, in a form that can be posted to a worker. */
export interface ShardFile {
  /** Names need not be unique, and a posted location is a copy. */
  id: number
  location: Location
  options: OpenOptions
  rows: number
  /** Of the source when the data set was opened. */
  version: string | undefined
  /** Where this shard's types are narrower than its fellows': theirs, as an IPC schema message. */
  widenTo: Uint8Array | undefined
  partitions: Partition[]
}

export interface Shard {
  location: Location
  file: ShardFile
  firstRow: number
  rows: number
  /** Opens the file on first use. Only the most recently used shards keep a handle; the others take one to read. */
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
  /** Every top-level column, with the names of the tensor columns at or inside it, or of which it is one element. */
  fields: { name: string; type: string; tensors: string[]; isElement?: true }[]
  /** The boxes and points inside lists of structs, such as `objects.bbox`. They are no tensor columns. */
  listedShapes: string[]
  /** Where shards differ in a tensor's fixed shape, its `shape` is null. */
  columns: ColumnInfo[]
  /** Also fields that cannot be read, and arrays that are in no field because their length is not that of the rows. */
  badColumns: BadColumn[]
  /** The keys of Hive's `key=value` folders. They are the last of `fields`, and no file holds them. */
  partitions: string[]
  /** What is amiss, though every row that is there can be read: a numbered shard is missing, say. */
  warnings: string[]
  /** For array files: whether the first dimension is the rows, or could be. */
  rowsAxis: 'on' | 'available' | null
}

/** One or more files with one schema and running row numbers. */
export interface Dataset {
  info: DatasetInfo
  /** With 'auto' decided. */
  options: OpenOptions
  shards: Shard[]
  /** The folder's other files. */
  sideFiles: Location[]
  close(): Promise<void>
}
