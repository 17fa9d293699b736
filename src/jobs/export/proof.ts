import { formatCount, formatNames, plural } from '../../core/text/format.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { ColumnPlan } from './column-plan.ts'
import type { ExportPlan } from './plan.ts'

/** One recipe may be on every layer of a model. */
const LISTED_COLUMNS = 8

/** What an export changes and what it leaves alone, in sentences. A folder has a plan for each of its data sets. */
export function describeChanges(plans: Pick<ExportPlan, 'spec' | 'rows' | 'leftOut' | 'request'>[]): string[] {
  const columns = new Map<string, { changed: number; rows: number; plans: ColumnPlan[] }>()
  for (const { spec, rows } of plans) {
    for (const plan of spec.columns) {
      const sum = columns.get(plan.name) ?? { changed: 0, rows: 0, plans: [] }
      sum.changed += plan.changedRows
      sum.rows += rows.count
      sum.plans.push(plan)
      columns.set(plan.name, sum)
    }
  }
  const inEveryRow = [...columns]
    .filter(([, { changed, rows }]) => changed > 0 && changed === rows)
    .map(([name]) => name)
  // A model's tensors have no rows to speak of.
  const isModel = plans.every(({ spec, rows }) => spec.named?.isWhole && rows.count === 1)
  const together = isModel || inEveryRow.length > LISTED_COLUMNS ? inEveryRow : []
  const lines = [...columns]
    .filter(([name]) => !together.includes(name))
    .map(([name, { changed, rows, plans: own }]) => {
      if (changed === 0) {
        const why = own.some(({ hasRules }) => hasRules) ? ': its rules pick no row' : ''
        return `"${name}" keeps its values in every row${why}.`
      }
      if (changed === rows) return `"${name}" changed in ${rows === 1 ? 'the one row' : `all ${plural(rows, 'row')}`}.`
      const others = rows - changed === 1 ? 'one is' : `${formatCount(rows - changed)} are`
      return `"${name}" changed in ${formatCount(changed)} of ${plural(rows, 'row')}; the other ${others} untouched.`
    })
  if (together.length > 0) lines.unshift(`${formatNames(together)} changed${isModel ? '' : ' in every row'}.`)
  const numbered = plans.filter(({ request }) =>
    request.edits.some(({ rules = [] }) => rules.some(({ rows }) => rows.at && !rows.in)),
  )
  if (numbered.length > 1) lines.push(`The rules' row numbers were counted in each of ${numbered.length} data sets.`)
  const dropped = [...new Set(plans.flatMap(({ spec }) => spec.drop))]
  if (dropped.length > 0) lines.push(`Left out: ${dropped.map((name) => `"${name}"`).join(', ')}.`)
  const leftOut = plans.reduce((sum, plan) => sum + plan.leftOut, 0)
  if (leftOut > 0) lines.push(`Left out: ${plural(leftOut, 'row')}.`)
  const renumbers = plans.some(({ spec }) => spec.counters)
  if (renumbers) lines.push('Episodes and frames are numbered anew, without gaps.')
  if (plans.every(({ spec }) => TARGETS[spec.target].bareArray)) return lines
  if (columns.size + dropped.length > 0 || renumbers) return [...lines, 'Every other column is untouched.']
  return [...lines, leftOut > 0 ? 'Every other row is untouched.' : 'No value changed.']
}
