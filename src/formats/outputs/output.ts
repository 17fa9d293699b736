import type { DataType } from 'apache-arrow'
import type { DType } from '../../core/tensor/dtype.ts'
import type { Run } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'

/** The rows of a column that is written. Their layouts have been checked against it. */
export type OutputRun = Exclude<Run, { kind: 'invalid' }>

/** What all rows of a written column share, in the order in which they are stored. A size that varies is null. */
export interface OutputLayout {
  dtype: DType
  shape: (number | null)[]
  dimNames: string[] | null
  permutation: number[] | null
}

/** One way to store tensors: the reverse of an encoding. */
export interface Output {
  /** Whether the type can record a permutation. The others store logical order. */
  permutes: boolean
  /** The dimensions, of these, whose sizes the type needs to be the same in every row. */
  fixes(rank: number): number[]
  /** Why the type cannot hold the layout, or null. */
  refusal(layout: OutputLayout): string | null
  storage(layout: OutputLayout): DataType
  extension?(layout: OutputLayout): { name: string; metadata: unknown }
  encode(runs: OutputRun[], layout: OutputLayout): ArrayData | Promise<ArrayData>
}
