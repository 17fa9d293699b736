import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { ColumnPlan } from './column-plan.ts'

/** Everything that decides the bytes of an export, as plain JSON. */
export interface ExportSpec {
  target: Target
  codec: Codec
  columns: ColumnPlan[]
  drop: string[]
  /** The columns that stay in the names of a folder's `key=value` folders, and so are in no file. */
  partitions: string[]
  /** Differs whenever the exported values do. */
  identity: string
}
