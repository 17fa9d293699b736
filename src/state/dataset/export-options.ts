import { createStore, type StoreApi } from 'zustand/vanilla'
import { UserError } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { parseSelection } from '../../core/recipe/parse.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Codec } from '../../formats/table.ts'
import { type Target, targetLike, TARGETS } from '../../formats/writers/targets.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import type { ColumnEdit, ExportRequest, RowChoice } from '../../jobs/export/request.ts'
import type { Edits } from './edits.ts'
import type { Scope } from './scope.ts'

/** The dialog's choices. They last as long as the data set is open. */
export interface ExportOptions {
  target: Target
  /** Null for the input's. */
  codec: Codec | null
  types: ReadonlyMap<string, OutputType>
  rows: 'all' | 'filtered' | 'typed'
  typedRows: string
  drop: string[]
  folder: boolean
}

export function createExportOptions(scope: Scope): StoreApi<ExportOptions> {
  return createStore<ExportOptions>(() => ({
    target: targetLike(scope.info.format),
    codec: null,
    types: new Map(),
    rows: 'all',
    typedRows: '',
    drop: [],
    folder: isFolder(scope),
  }))
}

export function isFolder({ info, source }: Scope): boolean {
  return info.files > 1 || source.member.sideFiles.length > 0
}

export function setType(options: StoreApi<ExportOptions>, column: string, type: OutputType | undefined): void {
  const types = new Map(options.getState().types)
  if (type) types.set(column, type)
  else types.delete(column)
  options.setState({ types })
}

/** Every column with a recipe or a type of its own, in the file's order. */
export function editsOf(
  info: DatasetInfo,
  recipes: ReadonlyMap<string, Recipe>,
  types: ExportOptions['types'],
): ColumnEdit[] {
  const edits = info.columns.map(({ name }) => ({
    column: name,
    recipe: recipes.get(name) ?? {},
    type: types.get(name),
  }))
  return edits.filter(({ recipe, type }) => type || !isEmptyRecipe(recipe))
}

/** Takes over a saved recipe, whole or not at all. */
export function loadEdits(
  { info, edits, exportOptions }: Scope & { edits: Edits; exportOptions: StoreApi<ExportOptions> },
  saved: ColumnEdit[],
): void {
  const missing = saved.find(({ column }) => !info.columns.some(({ name }) => name === column))
  if (missing) throw new UserError(`The recipe is for a tensor column "${missing.column}", which this file lacks`)
  edits.setRecipes(new Map(saved.map(({ column, recipe }) => [column, recipe])))
  exportOptions.setState({ types: new Map(saved.flatMap(({ column, type }) => (type ? [[column, type]] : []))) })
}

export function requestOf(
  options: ExportOptions,
  edits: ColumnEdit[],
  selected: string | null,
  filtered: Uint32Array | null,
): ExportRequest {
  const { target, drop } = options
  const codec = TARGETS[target].codecs.find((allowed) => allowed === options.codec)
  let rows: RowChoice | undefined
  if (options.rows === 'typed') rows = parseSelection(options.typedRows || ':')
  if (options.rows === 'filtered' && filtered) rows = { indices: filtered }
  const folder = options.folder && !rows
  if (target !== 'npy') return { edits, target, codec, rows, drop, folder }
  if (selected === null) throw new UserError('A .npy file holds one tensor column, and this file has none')
  return {
    edits: [{ column: selected, recipe: edits.find(({ column }) => column === selected)?.recipe ?? {} }],
    target,
    rows,
    folder,
  }
}
