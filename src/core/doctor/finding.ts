import type { DType } from '../tensor/dtype.ts'
import type { Recipe } from '../recipe/recipe.ts'

export const SEVERITIES = {
  'layout-mismatch': 'problem',
  'odd-rows': 'problem',
  'inverse-permutation': 'problem',
  'non-finite': 'problem',
  'invalid-rows': 'problem',
  'shape-missing': 'note',
  'constant-rows': 'note',
  normalised: 'note',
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

/** Introduces the candidates. */
export function describeDoubt({ layout }: Diagnosis): string {
  return layout
    ? 'More than one layout fits the values. The likeliest is first.'
    : 'The values may be pictures, but the evidence is weak. The likeliest layout is first.'
}
