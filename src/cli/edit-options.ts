import { type Command, Option } from 'commander'
import { UserError } from '../core/errors.ts'
import { recipeFromEntries } from '../core/recipe/flags.ts'
import { OUTPUT_TYPE_NAMES, type OutputType } from '../formats/outputs/types.ts'
import type { ColumnEdit } from '../jobs/export/request.ts'
import { onRecipeFlag } from './options.ts'

/** An edit whose column may have been left out. */
export type TypedEdit = Omit<ColumnEdit, 'column'> & { column?: string }

interface Group {
  columns: string[]
  entries: [string, string][]
}

/**
 * Adds `--column`, `--type` and the recipe's flags, and returns a function that gives the edits once they are parsed.
 * Flags belong to the `--column`, or the unbroken run of them, that they follow.
 */
export function addEditOptions(command: Command): () => TypedEdit[] {
  const groups: Group[] = [{ columns: [], entries: [] }]
  const add = (name: string, text: string): void => void groups.at(-1)!.entries.push([name, text])
  command
    .option('--column <name>', 'the column that the flags after it apply to (repeatable)')
    .on('option:column', (name: string) => {
      if (groups.at(-1)!.entries.length > 0) groups.push({ columns: [], entries: [] })
      groups.at(-1)!.columns.push(name)
    })
    .addOption(new Option('--type <type>', 'how to store the column').choices(OUTPUT_TYPE_NAMES))
    .on('option:type', (type: string) => add('type', type))
  onRecipeFlag(command, add)
  return () => merged(groups).flatMap(editsOf)
}

/** With one run of columns, the flags may stand on either side of it. */
function merged(groups: Group[]): Group[] {
  const [first, second] = groups
  if (first.columns.length > 0 || groups.length === 1) return groups
  if (groups.length > 2) throw new UserError('With several recipes, put --column before the flags of each')
  return [{ columns: second.columns, entries: [...first.entries, ...second.entries] }]
}

function editsOf({ columns, entries }: Group): TypedEdit[] {
  const edit = {
    recipe: recipeFromEntries(entries),
    type: entries.findLast(([name]) => name === 'type')?.[1] as OutputType | undefined,
  }
  if (columns.length > 0) return columns.map((column) => ({ column, ...edit }))
  return entries.length > 0 ? [edit] : []
}
