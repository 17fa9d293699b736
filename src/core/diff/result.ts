// What a comparison says. All of it can be posted.
import type { Recipe } from '../recipe/recipe.ts'
import type { Layout } from '../tensor/tensor.ts'
import type { Spot, Tally } from './tally.ts'

export type Verdict = 'equal' | 'close' | 'explained' | 'different' | 'only-a' | 'only-b'

export interface ColumnDiff extends Pick<
  Tally,
  'pairs' | 'rows' | 'errors' | 'unmatched' | 'firstUnmatched' | 'misfits' | 'misfit'
> {
  name: string
  nameInB: string
  verdict: Verdict
  fix: Recipe | null
  /** Of one row of A that the fix fits, by which to put it into words. */
  layout: Layout | null
  /** After the fix, of the finite errors. Null where shapes disagree or nothing was compared. */
  maxAbs: number | null
  meanAbs: number | null
  worst: Spot | null
  /** Those of `rows` that are in B at another place. */
  moved: number[]
  nearest: Nearest | null
}

/** Where there is no fix: the recipe that comes nearest, and the errors that it leaves over all rows. */
export interface Nearest extends Pick<Tally, 'maxAbs' | 'worst' | 'unmatched' | 'firstUnmatched'> {
  recipe: Recipe
  layout: Layout
  meanAbs: number
  /** Whether a looser tolerance would make it the fix. If not, it only gives A the shape of B. */
  isNear: boolean
}

/** An ordinary column that differs. */
export interface FieldDiff {
  name: string
  only: 'a' | 'b' | null
  rows: number[]
  /** The first of them, as each side shows it. */
  example: { a: string; b: string } | null
}

/** How the rows were paired. */
export interface Pairs {
  key: string | null
  count: number
  /** How many rows have no partner. Pairing by place, they are the last; by key, `unpaired` lists them. */
  alone: [a: number, b: number]
  unpaired: [a: number[], b: number[]] | null
  /** The rows whose key an earlier row of their side has. */
  repeated: [a: number[], b: number[]]
  /** How many pairs have two row numbers. */
  moved: number
}

export interface DatasetDiff {
  rows: [a: number, b: number]
  pairs: Pairs
  /** For each row of A, that of B, or -1; null where it is the same number. */
  partners: Int32Array | null
  columns: ColumnDiff[]
  fields: FieldDiff[]
  /** Columns that a side has and that cannot be read, so that nothing is known of them. */
  unread: { name: string; side: 'a' | 'b'; error: string }[]
  /** What to try, where the sides seem to have been paired wrongly. */
  hints: string[]
  /** A `--column` that would pair so many of the columns that only one side has. */
  renaming: { text: string; count: number } | null
}

export function partnerIn({ partners, rows }: DatasetDiff, row: number): number | null {
  const partner = partners ? partners[row] : row
  return partner >= 0 && partner < rows[1] ? partner : null
}

export function agrees({ verdict }: ColumnDiff): boolean {
  return verdict === 'equal' || verdict === 'close'
}

export function isSame({ pairs, columns, fields, unread }: DatasetDiff): boolean {
  return columns.every(agrees) && fields.length + unread.length + pairs.alone[0] + pairs.alone[1] === 0
}

/** What A goes through to be shown beside B. */
export function shownRecipe({ fix, nearest }: ColumnDiff): Recipe | null {
  return fix ?? nearest?.recipe ?? null
}
