import { type Finding, isProblem, type Repair, repairsOf } from '../../core/doctor/finding.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { type ColumnRecipe, picksAll, type Recipe, type Rule } from '../../core/recipe/recipe.ts'
import { literalPattern, partsOfRows } from '../../core/recipe/rules.ts'
import type { ColumnEdit } from '../export/request.ts'
import type { DatasetReport, ScanReport } from './report.ts'

/** A finding that can be mended, and where it was found. */
export interface Fix {
  dataset: string
  column: string
  finding: Finding
  /** For the whole collection: they name this data set's files where another has the column too. */
  rules: Rule[]
}

/** Patterns for exactly a data set's files. Its name is one, where it has a `*` and no other data set's file fits it. */
function patternsOf({ name, files }: DatasetReport, others: DatasetReport[]): string[] {
  const [start, end, more] = name.split('*')
  const fits = (file: { name: string }): boolean => file.name.startsWith(start) && file.name.endsWith(end)
  const isFlat = (file: { name: string }): boolean => !file.name.slice(start.length).includes('/')
  const isExact = end !== undefined && more === undefined && files.every((file) => fits(file) && isFlat(file))
  if (isExact && !others.some((other) => other.files.some(fits)))
    return [`${literalPattern(start)}*${literalPattern(end)}`]
  return files.map((file) => literalPattern(file.name))
}

/** The fix of one finding, a problem or a note; null where there is none. */
export function fixOf({ datasets }: ScanReport, dataset: DatasetReport, column: string, finding: Finding): Fix | null {
  const others = datasets.filter((other) => other !== dataset)
  const isShared = others.some(({ columnNames }) => columnNames.includes(column))
  const ruleOf = ({ recipe, rows, files }: Repair): Rule => {
    const patterns = files?.map(literalPattern) ?? (isShared ? patternsOf(dataset, others) : null)
    return { rows: { ...(rows && { at: partsOfRows(rows) }), ...(patterns && { in: patterns }) }, recipe }
  }
  const rules = repairsOf(finding).map(ruleOf)
  return rules.length > 0 ? { dataset: dataset.name, column, finding, rules } : null
}

/** The fixes of all problems, in the order in which they apply. None leaves out a row. */
export function fixesOf(report: ScanReport): Fix[] {
  return report.datasets.flatMap((dataset) =>
    dataset.columns.flatMap(({ name, findings }) =>
      findings.filter(isProblem).flatMap((finding) => fixOf(report, dataset, name, finding) ?? []),
    ),
  )
}

const keysOf = (recipe: Recipe): string[] =>
  Object.entries(recipe).flatMap(([key, value]) => (value === undefined ? [] : [key]))

/** Whether a rule gives the same before a recipe as after it, so that the recipe can stay what the user made it. */
function commutes(rule: Recipe, plain: Recipe): boolean {
  const hasOnly = (recipe: Recipe, keys: string[]): boolean => keysOf(recipe).every((key) => keys.includes(key))
  if (hasOnly(rule, ['scale']) && rule.scale?.length === 1)
    return hasOnly(plain, ['as', 'strides', 'offset', 'permutation', 'take', 'flip', 'to', 'keepLogical'])
  const flipsByName = hasOnly(rule, ['flip']) && rule.flip!.every((dim) => typeof dim === 'string')
  return flipsByName && hasOnly(plain, ['flip', 'to', 'keepLogical', 'cast'])
}

/** A finding is about rows after their edits, so its rule comes after them all, the plain recipe too. */
export function followedBy<Edit extends ColumnRecipe>(edit: Edit, rule: Rule): Edit {
  const { rules = [], recipe } = edit
  const isForAll = picksAll(rule.rows)
  if (isEmptyRecipe(recipe)) return isForAll ? { ...edit, recipe: rule.recipe } : { ...edit, rules: [...rules, rule] }
  if (commutes(rule.recipe, recipe)) return { ...edit, rules: [...rules, rule] }
  return followedBy({ ...edit, rules: [...rules, { rows: {}, recipe }], recipe: {} }, rule)
}

/** The edits that the report was made with, and then these fixes, as one recipe for the collection. */
export function withFixes(edits: ColumnEdit[], fixes: Pick<Fix, 'column' | 'rules'>[]): ColumnEdit[] {
  const byColumn = new Map(edits.map((edit) => [edit.column, edit]))
  for (const { column, rules } of fixes)
    byColumn.set(column, rules.reduce(followedBy, byColumn.get(column) ?? { column, recipe: {} }))
  return [...byColumn.values()]
}
