import type { DataType } from 'apache-arrow'
import type { ByteSource } from '../../sources/source.ts'
import type { Storage } from '../format.ts'
import type { Node } from '../node.ts'

/** One of Parquet's columns: a leaf of the schema. */
export interface Column {
  source: ByteSource
  /** Differs from that of every other column, in any open file. */
  id: number
  leaf: Node
  storage: Storage
  /** The leaf's type, or that of its dictionary's values. */
  valueType: DataType
  /** The values in a row with no null list, where every list above the leaf has a fixed size. */
  valuesPerRow: number | null
  /** Whether no row can take more room than another that is not null. */
  isEven: boolean
}
