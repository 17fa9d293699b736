import type { DType } from '../tensor/dtype.ts'

/** A dimension by name or index. */
export type DimRef = string | number

/** A Python slice: start, stop, step. */
export type Slice = [number | null, number | null, number | null]

export type Take = { dim: DimRef; indices: number[] } | { dim: DimRef; slice: Slice }

/**
 * What the user asked for, as plain JSON, with one key a command-line flag. The keys apply in this order: down to
 * `permutation` they reinterpret the physical elements, and the rest act on the logical view.
 */
export interface Recipe {
  asDtype?: { dtype: DType; bigEndian?: boolean }
  /** Names, sizes or both. One size may be -1. In place of sizes, `from` names the row's dimension that gives each. */
  as?: { names?: string[]; sizes?: number[]; from?: string[] }
  strides?: number[]
  offset?: number
  permutation?: number[]
  take?: Take[]
  flip?: DimRef[]
  to?: DimRef[]
  keepLogical?: boolean
  cast?: DType
}
