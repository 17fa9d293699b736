import * as v from 'valibot'
import { messageOf, UserError } from '../../core/errors.ts'
import { RECIPE_FLAGS, recipeFromEntries, recipeToEntries } from '../../core/recipe/flags.ts'
import { OUTPUT_TYPE_NAMES } from '../../formats/outputs/types.ts'
import type { ColumnEdit } from './request.ts'

// A saved recipe holds the command line's flags, so that the two have one syntax, one parser and one manual.

const VERSION = 1

/** Text as on the command line; a number or a list of numbers or names is taken as its text. */
const value = v.union(
  [v.string(), v.number(), v.boolean(), v.array(v.union([v.string(), v.number()]))],
  'a flag takes text, a number, a list or true',
)

const RecipeFile = v.object({
  columns: v.array(
    v.strictObject({
      column: v.string(),
      recipe: v.strictObject(Object.fromEntries(Object.keys(RECIPE_FLAGS).map((flag) => [flag, v.optional(value)]))),
      type: v.optional(v.picklist(OUTPUT_TYPE_NAMES)),
    }),
  ),
})

const REPEATABLE = ['take', 'flip']

export function recipeFileText(edits: ColumnEdit[]): string {
  const columns = edits.map(({ column, recipe, type }) => {
    const flags: Record<string, string | string[] | true> = {}
    for (const [flag, text] of recipeToEntries(recipe)) {
      flags[flag] = REPEATABLE.includes(flag) ? [...((flags[flag] as string[] | undefined) ?? []), text] : text || true
    }
    return { column, recipe: flags, type }
  })
  return `${JSON.stringify({ format: 'stridescope-recipe', version: VERSION, columns }, null, 2)}\n`
}

export function parseRecipeFile(bytes: Uint8Array, name: string): ColumnEdit[] {
  try {
    const json = JSON.parse(new TextDecoder().decode(bytes)) as { format?: unknown; version?: unknown } | null
    if (json?.format !== 'stridescope-recipe') throw new Error('it lacks "format": "stridescope-recipe"')
    if (json.version !== VERSION)
      throw new Error(`its version is ${JSON.stringify(json.version)}, and this Stridescope reads version ${VERSION}`)
    const parsed = v.safeParse(RecipeFile, json)
    if (!parsed.success) {
      const [issue] = parsed.issues
      throw new Error(`${v.getDotPath(issue)}: ${issue.expected === 'never' ? 'this key is unknown' : issue.message}`)
    }
    return parsed.output.columns.map((edit) => ({
      ...edit,
      recipe: recipeFromEntries(Object.entries(edit.recipe).flatMap(flagEntries)),
    }))
  } catch (error) {
    throw new UserError(
      `${name} is not a valid recipe file: ${error instanceof SyntaxError ? 'it is not UTF-8 JSON. ' : ''}${messageOf(error)}`,
    )
  }
}

function flagEntries([flag, given]: [string, v.InferOutput<typeof value> | undefined]): [string, string][] {
  if (given === undefined || given === false) return []
  if (flag === 'keep-logical' && given !== true) throw new Error('keep-logical is true or false')
  return (REPEATABLE.includes(flag) ? [given].flat() : [given]).map((item) => [flag, String(item)])
}
