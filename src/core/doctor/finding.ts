import type { DType } from '../tensor/dtype.ts'
import type { Recipe } from '../recipe/recipe.ts'

export const SEVERITIES = {
  'layout-mismatch': 'problem',
  'odd-rows': 'problem',
  'inverse-permutation': 'problem',
  'non-finite': 'problem',
  'invalid-rows': 'problem',
  'mixed-scale': 'problem',
  'wrong-scale': 'problem',
  misaligned: 'problem',
  'parts-differ': 'problem',
  'unlike-reference': 'problem',
  'metadata-mismatch': 'problem',
  'shape-missing': 'note',
  'constant-rows': 'note',
  normalised: 'note',
  'colour-order': 'note',
  'duplicate-rows': 'note',
} as const

export type FindingKind = keyof typeof SEVERITIES

/** A row that shows a finding, and the recipe that draws it as its values would have it. */
export interface Example {
  row: number
  recipe: Recipe
}

export interface Normalisation {
  mean: number[]
  deviation: number[]
}

/** A recipe for some rows of a column: those listed, or those of some files. With neither, for all of the data set. */
export interface Repair {
  recipe: Recipe
  rows?: number[]
  files?: string[]
}

/** A row to draw, as it is after the edits that it was judged with, and then through `recipe`. */
export interface Shown {
  dataset: string
  column: string
  row: number
  recipe?: Recipe
}

/** One of the pictures that, side by side, show a finding. */
export interface Exhibit extends Shown {
  caption: string
  /** A mask to lay over it. */
  overlay?: Shown
  /** The values to draw as black and white, where a range of its own would hide the fault. */
  range?: [number, number]
}

export interface Finding {
  kind: FindingKind
  /** A few words. */
  title: string
  /** What was seen, in words that can be checked against the picture. */
  message: string
  /** Null where it is about the whole column. */
  rows: number[] | null
  /** Null where no one recipe mends every row. */
  fix: Recipe | null
  example: Example | null
  /** In place of `fix`, where rows or files need recipes of their own. */
  repairs?: Repair[]
  evidence?: Exhibit[]
  /** Where the values were scaled in a well-known way. */
  normalisation?: Normalisation
}

/** The physical layout that the values themselves show. */
export interface FoundLayout {
  shape: number[]
  dimNames: string[]
  dtype: DType
}

export interface Candidate extends Example {
  layout: FoundLayout
}

export interface Diagnosis {
  layout: FoundLayout | null
  /** Problems first. */
  findings: Finding[]
  /** Best first, where the evidence is weak or several layouts fit; else empty. */
  candidates: Candidate[]
}

export function isProblem({ kind }: Pick<Finding, 'kind'>): boolean {
  return SEVERITIES[kind] === 'problem'
}

/** Everything that mends a finding, in order; none where nothing does. */
export function repairsOf({ fix, repairs = [] }: Finding): Repair[] {
  return fix ? [{ recipe: fix }] : repairs
}

export function problemsFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(isProblem(b)) - Number(isProblem(a)))
}

/** Introduces the candidates. */
export function describeDoubt({ layout }: Diagnosis): string {
  return layout
    ? 'More than one layout fits the values. The likeliest is first.'
    : 'The values may be pictures, but the evidence is weak. The likeliest layout is first.'
}
