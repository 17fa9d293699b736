import type { ColumnRecipe } from '../../core/recipe/recipe.ts'
import { literalPattern } from '../../core/recipe/rules.ts'
import type { Location } from '../../formats/sources/source.ts'

/** What a page opened, as `convert` is given it when run where the files were picked. */
export interface ExportSource {
  input: string
  /** The input is a folder, of which only these files are meant. */
  files?: string[]
  /** Named as `convert` names them: from the input folder, and without hidden files. */
  locations: Location[]
  /** What the page's own names have in front of those. */
  prefix: string
}

const isHidden = (name: string): boolean => /(^|\/)\./.test(name)

/** `all` are the files that were opened. `only` narrows them to one. */
export function sourceOf(all: Location[], only?: Location): ExportSource {
  const [{ name: first, listedIn }] = all
  const top = listedIn === undefined ? first.slice(0, first.indexOf('/') + 1) : ''
  const prefix = all.every(({ name }) => name.startsWith(top)) ? top : ''
  const folder = listedIn ?? prefix.slice(0, -1)
  const moved = (only ? [only] : all).map((location): Location => ({
    ...location,
    name: location.name.slice(prefix.length),
  }))
  if (!folder && moved.length === 1 && !moved[0].name.includes('/'))
    return { input: moved[0].name, locations: moved, prefix }
  const locations = moved.filter(({ name }) => !isHidden(name))
  if (folder && !only)
    return { input: folder, locations: locations.map((location) => ({ ...location, inFolder: true })), prefix }
  // A pattern could match files that the page was never shown.
  return { input: folder || '.', files: locations.map(({ name }) => name), locations, prefix }
}

export function withoutPrefix(name: string, prefix: string): string {
  return name.startsWith(prefix) ? name.slice(prefix.length) : name
}

/** An edit whose rules name files from the input folder. */
export function rebasedEdit<Edit extends ColumnRecipe>(edit: Edit, { prefix }: ExportSource): Edit {
  const rules = edit.rules?.map(({ rows, recipe }) => ({
    rows: { ...rows, in: rows.in?.map((pattern) => withoutPrefix(pattern, literalPattern(prefix))) },
    recipe,
  }))
  return { ...edit, rules }
}
