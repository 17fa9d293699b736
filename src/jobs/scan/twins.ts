// Fixes that several splits share.
import { repairsOf } from '../../core/doctor/finding.ts'
import type { Recipe, Rule } from '../../core/recipe/recipe.ts'
import { type Fix, fixOf } from './repairs.ts'
import type { ColumnOverview, ScanReport } from './report.ts'

/** Null unless it is one recipe for every row of its data set. */
function wholeRecipe({ finding }: Fix): Recipe | null {
  const [first, ...more] = repairsOf(finding)
  return more.length === 0 && !first.rows && !first.files && finding.kind !== 'parts-differ' ? first.recipe : null
}

function isTwin(a: Fix, b: Fix): boolean {
  const recipe = wholeRecipe(a)
  return a.column === b.column && recipe !== null && JSON.stringify(recipe) === JSON.stringify(wholeRecipe(b))
}

/** The fix, and the same one in the other splits. */
export function withTwins(report: ScanReport, fix: Fix): Fix[] {
  const others = report.datasets
    .filter(({ name }) => name !== fix.dataset)
    .flatMap((dataset) => {
      const { findings = [] } = dataset.columns.find(({ name }) => name === fix.column) ?? {}
      return findings.flatMap((finding) => fixOf(report, dataset, fix.column, finding) ?? [])
    })
  return [fix, ...others.filter((other) => isTwin(fix, other))]
}

/** One column's fixes as rules. A first fix that every split that was read needs is for all rows, and comes once. */
function rulesOf(report: ScanReport, fixes: Fix[]): Rule[] {
  if (fixes.length === 0) return []
  const hasRows = ({ name, rowsRead }: ColumnOverview): boolean => name === fixes[0].column && rowsRead > 0
  const firsts = report.datasets
    .filter(({ columns }) => columns.some(hasRows))
    .map(({ name }) => fixes.find(({ dataset }) => dataset === name))
  if (!firsts.every((first) => first && isTwin(fixes[0], first))) return fixes.flatMap(({ rules }) => rules)
  const later = fixes.filter((fix) => !firsts.includes(fix))
  return [{ rows: {}, recipe: wholeRecipe(fixes[0])! }, ...rulesOf(report, later)]
}

/** Each column's fixes as one list of rules, for "Repair all" and a saved recipe alike. */
export function joinFixes(report: ScanReport, fixes: Fix[]): Pick<Fix, 'column' | 'rules'>[] {
  const columns = new Set(fixes.map(({ column }) => column))
  return Array.from(columns, (column) => ({
    column,
    rules: rulesOf(
      report,
      fixes.filter((fix) => fix.column === column),
    ),
  }))
}
