import { type Command, Option } from 'commander'
import { UserError } from '../core/errors.ts'
import { type Entry, isEmptyRecipe, RECIPE_FLAGS } from '../core/recipe/flags.ts'
import { SELECTOR_FLAGS } from '../core/recipe/rules.ts'
import { OUTPUT_TYPE_NAMES } from '../formats/outputs/types.ts'
import { runsFromEntries, type TypedEdit } from '../jobs/export/edit-flags.ts'

const GROUPS: [heading: string, flags: Record<string, { value?: string; help: string }>][] = [
  ['Recipe, applied to each row in this order:', RECIPE_FLAGS],
  ['Rules, which come before the plain recipe. These make one of a run of --column:', SELECTOR_FLAGS],
]

/**
 * Adds `--column`, `--recipe` and the flags of recipes and rules, and for a command that writes columns `--type`.
 * Returns a function that gives the edits once they are parsed; `resolveEdits` finds their columns.
 */
export function addEditOptions(command: Command, { writes = false } = {}): () => TypedEdit[] {
  const entries: Entry[] = []
  const add = (option: Option): void => {
    const name = option.name()
    command.addOption(option).on(`option:${name}`, (text?: string) => entries.push([name, text ?? '']))
  }
  add(new Option('--column <name>', "the column, or a pattern such as '*.weight', that the next flags are for"))
  if (writes) add(new Option('--type <type>', 'how to store the column').choices(OUTPUT_TYPE_NAMES))
  command.option('--recipe <file>', 'take the columns, their rules and their recipes from a saved recipe')
  for (const [heading, flags] of GROUPS) {
    for (const [name, { value, help }] of Object.entries(flags))
      add(new Option(`--${name}${value ? ` <${value}>` : ''}`, help).helpGroup(heading))
  }
  return () => runsFromEntries(entries).map(requireRecipes)
}

/** Such flags were most likely meant as a filter, which they are not. */
function requireRecipes(edit: TypedEdit): TypedEdit {
  if (!edit.rules?.some(({ recipe }) => isEmptyRecipe(recipe))) return edit
  throw new UserError('--at, --where and --in pick the rows that a recipe changes, so they need one, such as --flip W')
}
