import { shellCommand } from '../core/codegen/shell.ts'
import type { ColumnDiff } from '../core/diff/result.ts'
import { columnSentences, fieldSentence, rowSentences, summarySentence } from '../core/diff/sentences.ts'
import { recipeToFlags } from '../core/recipe/flags.ts'
import { plural } from '../core/text/format.ts'
import type { Match } from '../jobs/diff/columns.ts'
import type { Compared } from '../jobs/diff/diff.ts'

/** With the names of its two data sets. */
export interface NamedDiff extends Compared {
  names: Match
}

/** A longer name pushes only its own line out. */
const WIDEST_NAME = 48
const VERDICT_WIDTH = 'explained'.length

export function diffJson(diffs: NamedDiff[]): unknown {
  const total = (side: number): number => diffs.reduce((sum, { rows }) => sum + rows[side], 0)
  return {
    rows: [total(0), total(1)],
    fields: [...new Set(diffs.flatMap(({ fields }) => fields.map(({ name }) => name)))],
    columns: diffs.flatMap((diff) =>
      diff.columns.map((column) => {
        const { name, nameInB, verdict, fix, rows, moved, maxAbs, meanAbs, worst, unmatched } = column
        const nearest = column.nearest && {
          fix: recipeToFlags(column.nearest.recipe),
          maxAbs: column.nearest.maxAbs,
          meanAbs: column.nearest.meanAbs,
          worst: column.nearest.worst,
        }
        const dataset = diff.names.a ?? diff.names.b
        const message = columnSentences(column, diff).join(' ')
        const flags = fix && recipeToFlags(fix)
        return {
          name,
          nameInB,
          dataset,
          verdict,
          fix: flags,
          rows,
          moved,
          maxAbs,
          meanAbs,
          worst,
          unmatched,
          nearest,
          message,
        }
      }),
    ),
    datasets: diffs.map(({ names, rows, pairs, fields, unread }) => ({
      names: [names.a, names.b],
      rows,
      paired: pairs.count,
      unpaired: pairs.unpaired,
      repeatedKeys: pairs.repeated,
      moved: pairs.moved,
      fields: fields.map(({ name, only, rows: differing }) => ({ name, only, rows: differing })),
      unread,
    })),
  }
}

const labelOf = ({ name, nameInB }: ColumnDiff): string => (name === nameInB ? name : `${name}=${nameInB}`)

function describe(diff: NamedDiff): string[] {
  const { names, columns, fields, pairs } = diff
  if (names.a === null || names.b === null)
    return [`${names.a ?? names.b}: only ${names.a === null ? 'B' : 'A'} has it`]
  const labels = [...columns.map(labelOf), ...fields.map(({ name }) => name)]
  const width = labels.reduce((widest, { length }) => (length > WIDEST_NAME ? widest : Math.max(widest, length)), 0)
  const entry = (verdict: string, label: string, [first, ...rest]: string[]): string[] => [
    `  ${verdict.padEnd(VERDICT_WIDTH)}  ${label.padEnd(width)}  ${first}`,
    ...rest.map((line) => `${' '.repeat(VERDICT_WIDTH + 6)}${line}`),
  ]
  return [
    `${names.a} (A) and ${names.b} (B)${pairs.count === 1 ? '' : `: ${plural(pairs.count, 'row')} compared`}`,
    ...columns.flatMap((column) => {
      const fix = column.fix ? [`Fix: ${shellCommand(recipeToFlags(column.fix))}`] : []
      return entry(column.verdict, labelOf(column), [...columnSentences(column, diff), ...fix])
    }),
    ...fields.flatMap((field) =>
      entry(field.only ? `only-${field.only}` : 'different', field.name, [fieldSentence(field, diff)]),
    ),
    ...rowSentences(diff).map((line) => `  ${line}`),
  ]
}

export function diffText(diffs: NamedDiff[]): string[] {
  return [...diffs.flatMap((diff) => [...describe(diff), '']), summarySentence(diffs)]
}
