import { UserError } from '../../core/errors.ts'
import { partsText } from '../../core/recipe/flags.ts'
import { parseParts, QUOTED } from '../../core/recipe/parse.ts'
import { partsOfRanges, type RowRanges } from '../../core/recipe/ranges.ts'
import type { Comparison, Condition, Parts, Selector } from '../../core/recipe/recipe.ts'
import { conditionText, literalPattern, parseCondition, selectorToEntries } from '../../core/recipe/rules.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import { globTest } from '../../core/text/glob.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { RowFilter, RowQuery } from '../../jobs/table/query.ts'
import { familyOf, type Source } from '../app/source.ts'

export const keyOfSelector = (rows: Selector): string => JSON.stringify(selectorToEntries(rows))

/** What keeps a selector to one data set of a collection: its name where that is a pattern for just its files. */
export function ownFiles({ collection, member }: Source): Pick<Selector, 'in'> {
  if (collection.members.length === 1) return {}
  const own = member.shards.map(({ name }) => name)
  const matching = collection.members
    .flatMap(({ shards }) => shards.map(({ name }) => name))
    .filter(globTest(member.name))
  return { in: own.length > 1 && sameItems(matching, own) ? [member.name] : own.map(literalPattern) }
}

/** These rows of this data set, and of no other. */
export function numbered(source: Source, ranges: RowRanges): Selector {
  return { at: partsOfRanges(ranges), ...ownFiles(source) }
}

const COMPARISONS: readonly string[] = ['=', '≠', '<', '≤', '>', '≥'] satisfies Comparison[]

/** A filter as a rule's tests, which also fit other files; null where only the rows' numbers can say the same. */
export function testsOf({ filters, shape, only }: RowQuery, fields: TableField[]): Condition[] | null {
  const isTest = (filter: RowFilter): filter is Condition =>
    COMPARISONS.includes(filter.operator) && fields.some(({ name }) => name === filter.field)
  return !shape && !only && filters.every(isTest) ? filters : null
}

/** A selector's numbers and tests, as they are typed: "7,33; site=B". */
export function rowsText({ at = [], where = [] }: Selector): string {
  const test = (condition: Condition): string =>
    condition.text.includes(';')
      ? conditionText({ ...condition, text: '' }).slice(0, -2) + JSON.stringify(condition.text)
      : conditionText(condition)
  return [partsText(at), ...where.map(test)].filter(Boolean).join('; ')
}

const CLAUSE = new RegExp(`(?:${QUOTED}|[^;])+`, 'g')

/** `before` with the typed numbers and tests. Numbers always mean one data set, so they never go without its files. */
export function withTypedRows(source: Source, before: Selector, text: string): Selector {
  const clauses = (text.match(CLAUSE) ?? []).filter((clause) => clause.trim() !== '')
  // No text would mean every row, which is far from a few.
  if (clauses.length === 0 && before.at) throw new UserError('Type row numbers, as 7,33, or a test, as site=B')
  const isTest = (clause: string): boolean => /[=<>≠≤≥]/.test(clause)
  const at = clauses.filter((clause) => !isTest(clause)).flatMap(parseParts)
  const where = clauses.filter(isTest).map(parseCondition)
  const files = before.in ? { in: before.in } : at.length > 0 ? ownFiles(source) : {}
  return { ...(at.length > 0 && { at }), ...(where.length > 0 && { where }), ...files }
}

/** The split whose files a selector names, or else its patterns; null for any file. */
export function filesText(source: Source, { in: patterns }: Selector): string | null {
  if (!patterns) return null
  // A saved recipe's patterns start inside the folder, and the page's own with it.
  const folder = `${literalPattern(source.collection.name)}/`
  const inFolder = (pattern: string): string => (pattern.startsWith(folder) ? pattern.slice(folder.length) : pattern)
  const paths = patterns.map(inFolder)
  const member = familyOf(source).find((member) =>
    sameItems(ownFiles({ ...source, member }).in?.map(inFolder) ?? null, paths),
  )
  return (member && [member.config, member.split].filter(Boolean).join('/')) || paths.join(', ')
}

/** For reading, where "90:151" would seem to include row 151. */
export function describeParts(parts: Parts): string {
  const describe = (part: Parts[number]): string => {
    const [start, end, step] = typeof part === 'number' ? [] : part
    const isPlain = typeof start === 'number' && start >= 0 && typeof end === 'number' && end > start && !step
    return isPlain ? `${start}–${end - 1}` : partsText([part])
  }
  return parts.map(describe).join(', ')
}

/** "Rows 7, 33 in train". */
export function describeSelector(source: Source, rows: Selector): string {
  const { at, where } = rows
  const isOne = at?.length === 1 && typeof at[0] === 'number'
  const files = filesText(source, rows)
  const noun = at ? `${isOne ? 'Row' : 'Rows'} ${describeParts(at)}` : where ? 'Rows' : 'All rows'
  return [noun, where && `where ${rowsText({ where })}`, files && `in ${files}`].filter(Boolean).join(' ')
}
