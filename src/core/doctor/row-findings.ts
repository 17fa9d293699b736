import { formatCount } from '../text/format.ts'
import type { Example, Finding, FindingKind } from './finding.ts'

const ROWS_NAMED = 5

export interface RowTally {
  odd: number[]
  /** `seen` goes on from "Row 7". */
  firstOdd?: { seen: string; example: Example }
  nonFinite: number[]
  constant: number[]
  invalid: number[]
  firstError?: string
}

/** "Row 7 holds", "Rows 1, 2 and 3 hold", "Rows 1, 2, 3, 4, 5 and 20 more hold". */
function rowsThat(rows: number[], one: string, many: string): string {
  if (rows.length === 1) return `Row ${rows[0]} ${one}`
  const named = rows.slice(0, ROWS_NAMED)
  const last = rows.length > ROWS_NAMED ? `${formatCount(rows.length - ROWS_NAMED)} more` : named.pop()
  return `Rows ${named.join(', ')} and ${last} ${many}`
}

export function rowFindings({ odd, firstOdd, nonFinite, constant, invalid, firstError }: RowTally): Finding[] {
  const about = (kind: FindingKind, rows: number[], title: string, message: string, example?: Example): Finding[] =>
    rows.length > 0 ? [{ kind, title, message, rows, fix: null, example: example ?? null }] : []
  const others = odd.length > 1 ? `${rowsThat(odd, 'is', 'are')} laid out unlike the rest. ` : ''
  return [
    ...about('odd-rows', odd, 'Rows unlike the rest', `${others}Row ${odd[0]} ${firstOdd?.seen}.`, firstOdd?.example),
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
