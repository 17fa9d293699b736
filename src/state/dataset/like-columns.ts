import { UserError } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { literalPattern } from '../../core/recipe/rules.ts'
import { globTest } from '../../core/text/glob.ts'
import { type ColumnInfo, mainColumns } from '../../formats/encodings/column.ts'

/** "*.conv.weight" for "blocks.0.conv.weight": the same part of every layer. */
export function likePattern(column: string): string {
  const parts = column.split('.')
  const own = parts.slice(Math.max(1, parts.length - 2)).map((part) => literalPattern(part).replace(/\d+/g, '*'))
  return ['*', ...own].join('.')
}

/** Where the shape varies, only the rows can tell. */
function fits(column: ColumnInfo, recipe: Recipe): boolean {
  try {
    if (column.shape) planRecipe({ ...column, shape: column.shape }, recipe)
    return true
  } catch (error) {
    if (error instanceof UserError) return false
    throw error
  }
}

/** The names of the other columns that match, by whether the recipe fits them. */
export function likeColumns(
  columns: ColumnInfo[],
  own: string,
  pattern: string,
  recipe: Recipe,
): { fitting: string[]; unfit: string[] } {
  const matches = globTest(pattern.trim())
  const found = { fitting: [] as string[], unfit: [] as string[] }
  for (const column of mainColumns(columns))
    if (column.name !== own && matches(column.name)) found[fits(column, recipe) ? 'fitting' : 'unfit'].push(column.name)
  return found
}
