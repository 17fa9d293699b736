import { create } from 'zustand'
import { UserError } from '../core/errors.ts'
import { isEmptyRecipe } from '../core/recipe/flags.ts'
import { parseSelection } from '../core/recipe/parse.ts'
import type { Recipe } from '../core/recipe/recipe.ts'
import type { OutputType } from '../formats/outputs/types.ts'
import type { Codec } from '../formats/table.ts'
import { type Target, targetLike, TARGETS } from '../formats/writers/targets.ts'
import type { DatasetInfo } from '../dataset/dataset.ts'
import type { ColumnEdit, ExportRequest, RowChoice } from '../jobs/export/request.ts'
import { onDatasetChange, useDataset } from './dataset.ts'
import { setRecipe } from './recipes.ts'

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

function defaults(): ExportOptions {
  const { info } = useDataset.getState()
  const target = targetLike(info?.format ?? '')
  return {
    target,
    codec: null,
    types: new Map(),
    rows: 'all',
    typedRows: '',
    drop: [],
    folder: Boolean(info && isFolder(info)),
  }
}

export const useExportOptions = create<ExportOptions>(defaults)

onDatasetChange(() => useExportOptions.setState(defaults()))

export function isFolder(info: DatasetInfo): boolean {
  return info.files > 1 || Boolean(useDataset.getState().source?.group.sideFiles.length)
}

export function setType(column: string, type: OutputType | undefined): void {
  const types = new Map(useExportOptions.getState().types)
  if (type) types.set(column, type)
  else types.delete(column)
  useExportOptions.setState({ types })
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
export function loadEdits(info: DatasetInfo, edits: ColumnEdit[]): void {
  const missing = edits.find(({ column }) => !info.columns.some(({ name }) => name === column))
  if (missing) throw new UserError(`The recipe is for a tensor column "${missing.column}", which this file lacks`)
  for (const { column, recipe, type } of edits) {
    setRecipe(column, recipe, edits)
    setType(column, type)
  }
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
