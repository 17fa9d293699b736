import { messageOf, UserError } from '../../core/errors.ts'
import { isEmptyRecipe, recipeFromEntries, recipeToEntries } from '../../core/recipe/flags.ts'
import { EVERY_ROW, type RowQuery } from '../../jobs/table/query.ts'
import type { Opened } from '../../worker/calls/open.ts'
import { DEFAULT_DISPLAY, type Display } from '../dataset/display.ts'
import type { Recipes } from '../dataset/edits.ts'
import { parseRow } from '../dataset/selection.ts'
import { readDisplay, writeDisplay } from './display.ts'
import { readQuery, writeQuery } from './query.ts'

/** All that an address keeps of how a data set is shown and edited. */
export interface SavedView {
  column: string | null
  /** Null for the first that holds something. */
  row: number | null
  recipes: Recipes
  query: RowQuery
  display: Display
}

export function encodeView({ column, row, recipes, query, display }: SavedView): URLSearchParams {
  const params = new URLSearchParams()
  if (column !== null) params.set('column', column)
  if (row !== null) params.set('row', String(row))
  // A recipe's flags are the command line's. Those of a column other than the selected one end in "@" and its name.
  for (const [name, recipe] of recipes) {
    for (const [flag, text] of recipeToEntries(recipe)) params.append(name === column ? flag : `${flag}@${name}`, text)
  }
  writeQuery(params, query)
  writeDisplay(params, display)
  return params
}

/** A part that is not valid for this data set gives a problem and its default, and the others still count. */
export function decodeView(params: URLSearchParams, opened: Opened): { view: SavedView; problems: string[] } {
  const { info, firstColumn } = opened
  const problems: string[] = []
  const or = <Part>(usual: Part, read: () => Part): Part => {
    try {
      return read()
    } catch (error) {
      problems.push(messageOf(error))
      return usual
    }
  }
  const named = params.get('column')
  const column = or(firstColumn, () => {
    if (named === null || info.columns.some(({ name }) => name === named)) return named ?? firstColumn
    throw new UserError(`The file has no tensor column "${named}"`)
  })
  const view: SavedView = {
    column,
    row: or(null, () => (params.has('row') ? parseRow(params.get('row')!, info.rows) : null)),
    recipes: or<Recipes>(new Map(), () => readRecipes(params, named ?? firstColumn)),
    query: or(EVERY_ROW, () => readQuery(params, column)),
    display: or(DEFAULT_DISPLAY, () => readDisplay(params)),
  }
  return { view, problems }
}

export function readRecipes(params: URLSearchParams, selected: string | null): Recipes {
  const entries = Array.from(params, ([key, text]) => {
    const [, flag, column = selected] = /^([^@]*)(?:@(.*))?$/s.exec(key)!
    return { column, entry: [flag, text] as [string, string] }
  })
  return new Map(
    [...Map.groupBy(entries, ({ column }) => column)].flatMap(([column, own]) => {
      const recipe = recipeFromEntries(own.map(({ entry }) => entry))
      return column === null || isEmptyRecipe(recipe) ? [] : [[column, recipe]]
    }),
  )
}
