import type { Recipe } from '../recipe/recipe.ts'
import { formatCount } from '../text/format.ts'
import type { Example, Finding, FindingKind, Repair } from './finding.ts'

const ROWS_NAMED = 5

/** Rows that are odd in one way share one of these. */
export interface Oddity {
  /** Goes on from "Row 7". */
  seen: string
  /** Draws such a row as its values would have it. */
  shown: Recipe
  repair: Recipe | null
  /** Set where the row is a list that differs in its length alone. */
  length?: number
}

/** The rows that an examination found, in row order. It can be posted, and two of them merge. */
export interface RowTally {
  odd: { row: number; oddity: Oddity }[]
  nonFinite: number[]
  constant: number[]
  invalid: number[]
  firstError?: string
  shapesVary: boolean
}

export function emptyRowTally(): RowTally {
  return { odd: [], nonFinite: [], constant: [], invalid: [], shapesVary: false }
}

/** Adds later rows to `tally`. */
export function mergeRowTally(tally: RowTally, later: RowTally): void {
  for (const odd of later.odd) tally.odd.push(odd)
  for (const list of ['nonFinite', 'constant', 'invalid'] as const) for (const row of later[list]) tally[list].push(row)
  tally.firstError ??= later.firstError
  tally.shapesVary ||= later.shapesVary
}

/** "Row 7 holds", "Rows 1, 2 and 3 hold", "Rows 1, 2, 3, 4, 5 and 20 more hold". */
export function rowsThat(rows: number[], one: string, many: string): string {
  if (rows.length === 1) return `Row ${rows[0]} ${one}`
  const named = rows.slice(0, Math.min(ROWS_NAMED, rows.length - 1))
  const more = rows.length - named.length
  const last = more > 1 ? `${formatCount(more)} more` : rows.at(-1)
  return `Rows ${named.join(', ')} and ${last} ${many}`
}

function oddRows(odd: RowTally['odd']): Finding[] {
  if (odd.length === 0) return []
  const rows = odd.map(({ row }) => row)
  const repairs = new Map<string, Required<Omit<Repair, 'files'>>>()
  for (const { row, oddity } of odd) {
    if (!oddity.repair) continue
    const key = JSON.stringify(oddity.repair)
    if (!repairs.get(key)?.rows.push(row)) repairs.set(key, { rows: [row], recipe: oddity.repair })
  }
  const { row, oddity } = odd[0]
  const others = odd.length > 1 ? `${rowsThat(rows, 'is', 'are')} laid out unlike the rest. ` : ''
  const example: Example = { row, recipe: oddity.shown }
  const message = `${others}Row ${row} ${oddity.seen}.`
  return [
    {
      kind: 'odd-rows',
      title: 'Rows unlike the rest',
      message,
      rows,
      fix: null,
      example,
      repairs: [...repairs.values()],
    },
  ]
}

export function rowFindings({ odd, nonFinite, constant, invalid, firstError }: RowTally): Finding[] {
  const about = (kind: FindingKind, rows: number[], title: string, message: string): Finding[] =>
    rows.length > 0 ? [{ kind, title, message, rows, fix: null, example: null }] : []
  return [
    ...oddRows(odd),
    ...about('non-finite', nonFinite, 'NaN or infinity', `${rowsThat(nonFinite, 'holds', 'hold')} NaN or infinity.`),
    ...about('invalid-rows', invalid, 'Unreadable rows', `${rowsThat(invalid, 'is', 'are')} invalid. ${firstError}`),
    ...about(
      'constant-rows',
      constant,
      'Constant rows',
      `${rowsThat(constant, 'holds', 'hold')} one value throughout.`,
    ),
  ]
}
