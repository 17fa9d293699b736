import { advice, UserError } from '../errors.ts'
import {
  type Entry,
  type Flag,
  fromEntries,
  partsText,
  recipeFromEntries,
  recipeToEntries,
  toEntries,
} from './flags.ts'
import { parseName, parseParts, QUOTED } from './parse.ts'
import {
  type ColumnRecipe,
  type Comparison,
  type Condition,
  type Parts,
  picksAll,
  type Rule,
  type Selector,
} from './recipe.ts'

/** The flags that make a rule of a recipe. */
export const SELECTOR_FLAGS: Record<keyof Selector, Flag<Selector>> = {
  at: {
    value: 'rows',
    help: 'only these rows, counted through the data set: 7,33,90:151',
    read: (text, { at = [] }) => ({ at: [...at, ...parseParts(text)] }),
    // An empty slice, since no text at all would be refused.
    write: ({ at }) => (at ? [partsText(at) || '0:0'] : []),
  },
  where: {
    value: 'test',
    help: 'only the rows that pass: site=B, or !=, <, <=, >, >= (repeatable: all must hold)',
    read: (text, { where = [] }) => ({ where: [...where, parseCondition(text)] }),
    write: ({ where = [] }) => where.map(conditionText),
  },
  in: {
    value: 'pattern',
    help: "only the files whose path from the input folder matches: 'validation*' (repeatable)",
    read: (text, selector) => ({ in: [...(selector.in ?? []), text] }),
    write: (selector) => selector.in ?? [],
  },
}

export function selectorToEntries(selector: Selector): Entry[] {
  return toEntries(SELECTOR_FLAGS, selector)
}

/** Null where no entry picks rows. */
export function selectorFromEntries(entries: Iterable<Entry>): Selector | null {
  const selector = fromEntries(SELECTOR_FLAGS, entries)
  return picksAll(selector) ? null : selector
}

export function ruleToEntries({ rows, recipe }: Rule): Entry[] {
  const selector = selectorToEntries(rows)
  // Without any selector, a rule for every row would be read back as the plain recipe.
  return [...(selector.length > 0 ? selector : [['at', ':'] as Entry]), ...recipeToEntries(recipe)]
}

/** One run of flags: a rule if it picks rows, else a plain recipe. */
export function runFromEntries(entries: Entry[]): ColumnRecipe {
  const rows = selectorFromEntries(entries)
  const recipe = recipeFromEntries(entries)
  return rows ? { rules: [{ rows, recipe }], recipe: {} } : { recipe }
}

/** Ascending row numbers, with three or more neighbours as one slice. */
export function partsOfRows(rows: ArrayLike<number>): Parts {
  const parts: Parts = []
  for (let first = 0, end; first < rows.length; first = end) {
    for (end = first + 1; rows[end] === rows[end - 1] + 1;) end++
    if (end - first < 3) end = first + 1
    parts.push(end - first === 1 ? rows[first] : [rows[first], rows[end - 1] + 1, null])
  }
  return parts
}

/** The pattern that matches this path and no other. */
export function literalPattern(path: string): string {
  return path.replace(/[*?[]/g, '[$&]')
}

const TYPED: Record<Comparison, string> = { '=': '=', '≠': '!=', '<': '<', '≤': '<=', '>': '>', '≥': '>=' }
const SPELLINGS: Record<string, Comparison> = { '==': '=', '!=': '≠', '<>': '≠', '<=': '≤', '>=': '≥' }
const CONDITION = new RegExp(String.raw`^(${QUOTED}|[^=!<>≠≤≥]+?)\s*(==|!=|<>|<=|>=|[=≠<≤>≥])(.*)$`, 's')
const JOINS_ANOTHER = /\S[\s,;&|].*[=<>≠≤≥]/s
const ALL_QUOTED = new RegExp(`^(?:${QUOTED})$`, 's')

/** `site=B`, `label != "tabby cat"`, `step>=100`. */
export function parseCondition(typed: string): Condition {
  const match = CONDITION.exec(typed.trim())
  if (!match || /^[=<>]/.test(match[3]))
    throw new UserError(`"${typed}" is not a test; write it as site=B, or with !=, <, <=, > or >=`)
  const [, field, operator, text] = match
  const value = unquoted(text.trim())
  if (value === text.trim() && JOINS_ANOTHER.test(text)) {
    const apart = advice('Give each its own --where', 'Put a ; between them')
    throw new UserError(`"${typed}" looks like two tests. ${apart}, or quote the value if it is one`)
  }
  return { field: unquoted(field), operator: SPELLINGS[operator] ?? operator, text: value }
}

function unquoted(text: string): string {
  if (/^(“.*”|‘.*’)$/s.test(text)) return text.slice(1, -1)
  return ALL_QUOTED.test(text) ? parseName(text) : text
}

export function conditionText({ field, operator, text }: Condition): string {
  const quoted = (part: string): string => (/^$|^[\s"'“‘]|\s$|[=!<>≠≤≥]/.test(part) ? JSON.stringify(part) : part)
  return quoted(field) + TYPED[operator] + quoted(text)
}
