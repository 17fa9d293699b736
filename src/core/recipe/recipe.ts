import type { DType } from '../tensor/dtype.ts'

/** A dimension by name or index. */
export type DimRef = string | number

/** A Python slice: start, stop, step. */
export type Slice = [number | null, number | null, number | null]

/** Indices and slices, one after another: `0:8,12,8:12`. */
export type Parts = (number | Slice)[]

export type Selection = { indices: number[] } | { slice: Slice } | { parts: Parts }

export type Take = { dim: DimRef } & Selection

/**
 * What the user asked for, as plain JSON, with one key a command-line flag. The keys apply in this order: down to
 * `permutation` they reinterpret the physical elements, and the rest act on the logical view.
 */
export interface Recipe {
  /** Leaves a flat run, of the row's own dtype unless `asDtype` gives another. */
  skipBytes?: number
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
  /** `value * scale + shift` in float64. Each has one number, or one for each channel. */
  scale?: number[]
  shift?: number[]
  round?: boolean
  cast?: DType
}

export type Comparison = '=' | '≠' | '<' | '≤' | '>' | '≥'

/** A test of an ordinary column, with the value as it was typed. */
export interface Condition {
  field: string
  operator: Comparison
  text: string
}

/** Which rows a rule picks: those that pass every part that is given. */
export interface Selector {
  /** Row numbers, counted through the data set. */
  at?: Parts
  /** All must hold. */
  where?: Condition[]
  /** Patterns for a file's path from the input folder, of which one must match. */
  in?: string[]
}

/** Whether it has no part, and so picks every row of every file. */
export function picksAll(selector: Selector): boolean {
  return Object.keys(selector).length === 0
}

export interface Rule {
  rows: Selector
  recipe: Recipe
}

/** Each row goes through the rules that pick it, in order, and then through the plain recipe. */
export interface ColumnRecipe {
  rules?: Rule[]
  recipe: Recipe
}
