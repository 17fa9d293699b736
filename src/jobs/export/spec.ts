import type { IndexChange } from '../../formats/sidecars/change.ts'
import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { ColumnPlan } from './column-plan.ts'
import type { Gaps } from './renumber.ts'

/** Everything that decides the bytes of an export, as plain JSON. */
export interface ExportSpec {
  target: Target
  codec: Codec
  columns: ColumnPlan[]
  drop: string[]
  /** Columns that a folder goes on holding in its folders' names, and not in its files. */
  partitions: string[]
  index?: IndexChange
  /** Top-level counters that must stay without gaps. */
  counters?: { name: string; gaps: Gaps }[]
  /** Differs whenever the exported values do. Empty where they are the input's. */
  identity: string
}
