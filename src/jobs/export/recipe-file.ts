import * as v from 'valibot'
import { messageOf, UserError } from '../../core/errors.ts'
import { type Entry, isSwitch, RECIPE_FLAGS, recipeFromEntries, recipeToEntries } from '../../core/recipe/flags.ts'
import type { Rule } from '../../core/recipe/recipe.ts'
import { SELECTOR_FLAGS, selectorFromEntries, selectorToEntries } from '../../core/recipe/rules.ts'
import { OUTPUT_TYPE_NAMES } from '../../formats/outputs/types.ts'
import type { ColumnEdit } from './request.ts'

// A saved recipe holds the command line's flags, so that the two have one syntax, one parser and one manual.

export interface SavedRecipe {
  edits: ColumnEdit[]
  /** Top-level columns to leave out. */
  drop: string[]
}

const VERSIONS: unknown[] = [1, 2]
const REPEATABLE = ['take', 'flip', 'where', 'in']

/** Text as on the command line; a number or a list of numbers or names is taken as its text. */
const value = v.union(
  [v.string(), v.number(), v.boolean(), v.array(v.union([v.string(), v.number()]))],
  'a flag takes text, a number, a list or true',
)

type Flags = Record<string, v.InferOutput<typeof value> | undefined>

const flagsOf = (table: object): v.GenericSchema<Flags> =>
  v.strictObject(Object.fromEntries(Object.keys(table).map((flag) => [flag, v.optional(value)])))

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

const RecipeFile = v.object({
  columns: v.array(
    v.strictObject({
      column: v.string(),
      rules: v.optional(v.array(v.strictObject({ rows: flagsOf(SELECTOR_FLAGS), recipe: flagsOf(RECIPE_FLAGS) }))),
      recipe: v.optional(flagsOf(RECIPE_FLAGS), {}),
      type: v.optional(v.picklist(OUTPUT_TYPE_NAMES)),
      madeFor: v.optional(
        v.array(v.strictObject({ name: v.string(), rows: count, sampled: v.array(count), digest: v.string() })),
      ),
    }),
  ),
  drop: v.optional(v.array(v.string()), []),
})

/** Version 1 wherever it can say the same, so that the first release reads it too. */
export function recipeFileText(edits: ColumnEdit[], drop: string[] = []): string {
  const columns = edits.map(({ column, rules, recipe, type, madeFor }) => ({
    column,
    rules: unlessEmpty(rules)?.map((rule) => ({
      rows: asObject(selectorToEntries(rule.rows)),
      recipe: asObject(recipeToEntries(rule.recipe)),
    })),
    recipe: asObject(recipeToEntries(recipe)),
    type,
    madeFor: unlessEmpty(rules) && unlessEmpty(madeFor),
  }))
  const version = drop.length > 0 || edits.some(needsVersion2) ? 2 : 1
  return `${JSON.stringify({ format: 'stridescope-recipe', version, columns, drop: unlessEmpty(drop) }, null, 2)}\n`
}

function needsVersion2({ rules = [], recipe: { skipBytes, take = [], scale, shift, round } }: ColumnEdit): boolean {
  const mixes = take.some((selection) => 'parts' in selection)
  return rules.length > 0 || mixes || skipBytes !== undefined || Boolean(scale ?? shift ?? round)
}

function unlessEmpty<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined
}

function asObject(entries: Entry[]): Flags {
  const flags: Flags = {}
  for (const [flag, text] of entries)
    flags[flag] = REPEATABLE.includes(flag) ? [...((flags[flag] as string[] | undefined) ?? []), text] : text || true
  return flags
}

export function parseRecipeFile(bytes: Uint8Array, name: string): SavedRecipe {
  try {
    const json = JSON.parse(new TextDecoder().decode(bytes)) as { format?: unknown; version?: unknown } | null
    if (json?.format !== 'stridescope-recipe') throw new Error('it lacks "format": "stridescope-recipe"')
    if (!VERSIONS.includes(json.version)) {
      throw new Error(
        `its version is ${JSON.stringify(json.version)}, and this Stridescope reads versions ${VERSIONS.join(' and ')}`,
      )
    }
    const parsed = v.safeParse(RecipeFile, json)
    if (!parsed.success) {
      const [issue] = parsed.issues
      throw new Error(`${v.getDotPath(issue)}: ${issue.expected === 'never' ? 'this key is unknown' : issue.message}`)
    }
    const edits = parsed.output.columns.map(({ rules, recipe, ...edit }) => ({
      ...edit,
      ...(rules && { rules: rules.map(ruleOf) }),
      recipe: recipeFromEntries(entriesOf(recipe)),
    }))
    return { edits, drop: parsed.output.drop }
  } catch (error) {
    throw new UserError(
      `${name} is not a valid recipe file: ${error instanceof SyntaxError ? 'it is not UTF-8 JSON. ' : ''}${messageOf(error)}`,
    )
  }
}

function ruleOf({ rows, recipe }: { rows: Flags; recipe: Flags }): Rule {
  return { rows: selectorFromEntries(entriesOf(rows)) ?? {}, recipe: recipeFromEntries(entriesOf(recipe)) }
}

function entriesOf(flags: Flags): Entry[] {
  return Object.entries(flags).flatMap(([flag, given]) => {
    if (given === undefined || given === false) return []
    if (isSwitch(flag) && given !== true) throw new Error(`${flag} is true or false`)
    const items = REPEATABLE.includes(flag) ? [given].flat() : [given]
    return items.map((item): Entry => [flag, Array.isArray(item) ? item.join(', ') : String(item)])
  })
}
