import { isEmptyRecipe, recipeToEntries } from '../../core/recipe/flags.ts'
import type { RowRanges } from '../../core/recipe/ranges.ts'
import type { ColumnRecipe, Recipe, Rule } from '../../core/recipe/recipe.ts'
import { ruleToEntries } from '../../core/recipe/rules.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'

/** All that the user has changed in a collection. This is what export writes. */
export interface Edited {
  /** By column name. None is empty. */
  recipes: ReadonlyMap<string, Recipe>
  /** By column name. A row goes through those that pick it, and then through the column's recipe. */
  rules: ReadonlyMap<string, Rule[]>
  /** By the name of a data set in its collection. */
  leftOut: ReadonlyMap<string, RowRanges>
}

export const UNEDITED: Edited = { recipes: new Map(), rules: new Map(), leftOut: new Map() }

const NO_RECIPE: Recipe = {}
const NO_RULES: Rule[] = []

export function appliedRecipe({ recipes }: Edited, column: string | null | undefined): Recipe {
  return (typeof column === 'string' && recipes.get(column)) || NO_RECIPE
}

export function appliedRules({ rules }: Edited, column: string | null | undefined): Rule[] {
  return (typeof column === 'string' && rules.get(column)) || NO_RULES
}

export function appliedEdit(edited: Edited, column: string): ColumnRecipe {
  return { rules: appliedRules(edited, column), recipe: appliedRecipe(edited, column) }
}

export function isEdited({ recipes, rules }: Edited, column: string | null): boolean {
  return column !== null && (recipes.has(column) || rules.has(column))
}

/** Every column's rules and recipe, as the export, the scan and a saved recipe take them. */
export function columnEditsOf({ recipes, rules }: Pick<Edited, 'recipes' | 'rules'>): ColumnEdit[] {
  return Array.from(new Set([...recipes.keys(), ...rules.keys()]), (column) => ({
    column,
    ...(rules.has(column) && { rules: rules.get(column) }),
    recipe: recipes.get(column) ?? {},
  }))
}

/** The reverse of `columnEditsOf`. Of two edits of one column, the later holds. */
export function fromColumnEdits(edits: (ColumnRecipe & { column: string })[]): Pick<Edited, 'recipes' | 'rules'> {
  return {
    recipes: new Map(edits.map(({ column, recipe }) => [column, recipe])),
    rules: new Map(edits.map(({ column, rules = [] }) => [column, rules])),
  }
}

/** Without the recipes, rules and lists that say nothing. */
export function tidied({ recipes, rules, leftOut }: Edited): Edited {
  const acts = ({ recipe, rows }: Rule): boolean => !isEmptyRecipe(recipe) && rows.at?.length !== 0
  const acting = Array.from(rules, ([column, own]) => [column, own.every(acts) ? own : own.filter(acts)] as const)
  return {
    recipes: new Map([...recipes].filter(([, recipe]) => !isEmptyRecipe(recipe))),
    rules: new Map(acting.filter(([, own]) => own.length > 0)),
    leftOut: new Map([...leftOut].filter(([, ranges]) => ranges.length > 0)),
  }
}

const textOf = <Part>(parts: ReadonlyMap<string, Part>, spell: (part: Part) => unknown): string =>
  Array.from(parts, ([name, part]) => JSON.stringify([name, spell(part)]))
    .sort()
    .join()

/** Those parts of `after` that differ from `before`, so that whoever watches the others has nothing to do. */
export function differences(before: Edited, after: Edited): Partial<Edited> {
  const spell = (rules: Rule[]): unknown => rules.map(ruleToEntries)
  const { recipes, rules, leftOut } = after
  return {
    ...(textOf(recipes, recipeToEntries) !== textOf(before.recipes, recipeToEntries) && { recipes }),
    ...(textOf(rules, spell) !== textOf(before.rules, spell) && { rules }),
    ...(textOf(leftOut, String) !== textOf(before.leftOut, String) && { leftOut }),
  }
}

/** What may be of use for another file: no row of this one by its number. */
export function withoutNumbered({ recipes, rules }: Edited): Edited {
  const general = Array.from(rules, ([column, own]) => [column, own.filter(({ rows }) => !rows.at)] as const)
  return tidied({ ...UNEDITED, recipes, rules: new Map(general) })
}
