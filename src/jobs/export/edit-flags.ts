import { UserError } from '../../core/errors.ts'
import { entriesToFlags, type Entry, isEmptyRecipe, RECIPE_FLAGS, recipeToEntries } from '../../core/recipe/flags.ts'
import { ruleToEntries, runFromEntries, SELECTOR_FLAGS } from '../../core/recipe/rules.ts'
import { OUTPUT_TYPE_NAMES } from '../../formats/outputs/types.ts'
import type { ColumnEdit } from './request.ts'

/** An edit whose column may have been left out, or be a pattern. */
export type TypedEdit = Omit<ColumnEdit, 'column'> & { column?: string }

/** Whether it only names a column. */
export function isBare({ rules = [], recipe, type }: TypedEdit): boolean {
  return rules.length === 0 && isEmptyRecipe(recipe) && !type
}

/** Every column's rules, recipe and type, as a command or an address holds them. */
export function editsToEntries(edits: ColumnEdit[]): Entry[] {
  const runs = edits.flatMap(({ column, rules = [], recipe, type }): Entry[][] => {
    const plain: Entry[] = [...recipeToEntries(recipe), ...(type ? [['type', type] as Entry] : [])]
    const own = [...rules.map(ruleToEntries), ...(plain.length > 0 || rules.length === 0 ? [plain] : [])]
    return own.map((run) => [['column', column], ...run])
  })
  // A column with no flags would share those of the next, so such columns go last.
  return runs.sort((a, b) => Number(a.length === 1) - Number(b.length === 1)).flat()
}

export function editsToFlags(edits: ColumnEdit[]): string[] {
  return entriesToFlags(editsToEntries(edits))
}

interface Run {
  columns: string[]
  entries: Entry[]
}

const EDIT_FLAGS = new Set(['type', ...Object.keys(RECIPE_FLAGS), ...Object.keys(SELECTOR_FLAGS)])

/** An edit for each column of each run. Flags belong to the `column`, or the unbroken run of them, that they follow. */
export function runsFromEntries(entries: Iterable<Entry>): TypedEdit[] {
  const runs: Run[] = [{ columns: [], entries: [] }]
  for (const [name, text] of entries) {
    if (name === 'column' && runs.at(-1)!.entries.length > 0) runs.push({ columns: [], entries: [] })
    if (name === 'column') runs.at(-1)!.columns.push(text)
    else if (EDIT_FLAGS.has(name)) runs.at(-1)!.entries.push([name, text])
  }
  return withLeadingFlags(runs).flatMap(editsOf)
}

/** With one run of columns, the flags may stand on either side of it. */
function withLeadingFlags(runs: Run[]): Run[] {
  const [first, second] = runs
  if (first.columns.length > 0 || runs.length === 1) return runs
  if (runs.length > 2) throw new UserError('With several recipes, put --column before the flags of each')
  return [{ columns: second.columns, entries: [...first.entries, ...second.entries] }]
}

function editsOf({ columns, entries }: Run): TypedEdit[] {
  const typed = entries.findLast(([name]) => name === 'type')?.[1]
  const type = OUTPUT_TYPE_NAMES.find((name) => name === typed)
  if (typed !== type) throw new UserError(`"${typed}" is not a type; use one of ${OUTPUT_TYPE_NAMES.join(', ')}`)
  const edit = { ...runFromEntries(entries), ...(type && { type }) }
  if (columns.length > 0) return columns.map((column) => ({ column, ...edit }))
  return entries.length > 0 ? [edit] : []
}

/** One edit for each column, with its rules in the order given. A column has only one plain recipe. */
export function mergeEdits<Edit extends TypedEdit>(edits: Edit[]): Edit[] {
  const merged = new Map<string | undefined, Edit>()
  for (const edit of edits) {
    const earlier = merged.get(edit.column)
    merged.set(edit.column, earlier ? joined(earlier, edit) : edit)
  }
  return [...merged.values()]
}

function joined<Edit extends TypedEdit>(first: Edit, second: Edit): Edit {
  if (!isEmptyRecipe(first.recipe) && !isEmptyRecipe(second.recipe))
    throw new UserError(`Column "${first.column}" has two recipes`)
  const type = first.type ?? second.type
  if (second.type && second.type !== type) throw new UserError(`Column "${first.column}" has two types`)
  const rules = [...(first.rules ?? []), ...(second.rules ?? [])]
  const madeFor = [...(first.madeFor ?? []), ...(second.madeFor ?? [])]
  return {
    ...first,
    ...(rules.length > 0 && { rules }),
    recipe: isEmptyRecipe(first.recipe) ? second.recipe : first.recipe,
    ...(type && { type }),
    ...(madeFor.length > 0 && { madeFor }),
  }
}
