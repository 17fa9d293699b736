import type { IndexChange } from '../../formats/sidecars/change.ts'
import type { DType } from '../../core/tensor/dtype.ts'
import type { Codec, FieldPath } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { ColumnPlan } from './column-plan.ts'
import type { Gaps } from './renumber.ts'

/** One array of a .safetensors or .npz file. */
export type NamedArray = { name: string; shape: number[] } & (
  | { kind: 'tensors'; dtype: DType; plan: ColumnPlan }
  | { kind: 'numbers'; dtype: DType; path: FieldPath }
  | { kind: 'text'; path: FieldPath }
  /** The input's array of this index, as it is stored. */
  | { kind: 'copy'; index: number; bytes: number }
)

export interface NamedArrays {
  arrays: NamedArray[]
  /** Set where they are an array file's one row, and get no dimension for the rows. */
  isWhole: boolean
  metadata: [string, string][]
}

/** Everything that decides the bytes of an export, as plain JSON. */
export interface ExportSpec {
  target: Target
  codec: Codec
  columns: ColumnPlan[]
  /** For a target of named arrays: all that it holds. */
  named?: NamedArrays
  drop: string[]
  /** Columns that a folder goes on holding in its folders' names, and not in its files. */
  partitions: string[]
  index?: IndexChange
  /** Top-level counters that must stay without gaps. */
  counters?: { name: string; gaps: Gaps }[]
  /** Differs whenever the exported values do. Empty where they are the input's. */
  identity: string
}

/** Plans as text, without the count that only reports on them: a shard's bytes must not depend on how many others there are. */
export function decidingText(plans: unknown): string {
  return JSON.stringify(plans, (key, value: unknown) => (key === 'changedRows' ? undefined : value))
}
