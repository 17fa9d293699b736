import type { StoreApi } from 'zustand/vanilla'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Codec } from '../../formats/table.ts'
import { type Target, targetLike, targetOfArrays } from '../../formats/writers/targets.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { familyOf, wholeMember } from '../app/source.ts'
import type { Edits } from './edits.ts'
import type { Scope } from './scope.ts'

/** The whole folder with every data set edited, the whole folder with only this one edited, or this one as one file. */
export type Extent = 'folder' | 'own' | 'file'

/** The dialog's choices. They last as long as the data set is open. */
export interface ExportOptions {
  target: Target
  /** Null for the input's. */
  codec: Codec | null
  types: ReadonlyMap<string, OutputType>
  /** Of this data set. `typedRows` are the rows to keep, or the rows or episodes to leave out. */
  rows: 'all' | 'filtered' | 'typed' | 'except' | 'episodes'
  typedRows: string
  drop: string[]
  extent: Extent
}

export function defaultOptions(scope: Scope): ExportOptions {
  const { format, rowsAxis, rows } = scope.info
  const target = rowsAxis !== 'on' && rows === 1 ? targetOfArrays(format) : targetLike(format)
  return { target, codec: null, types: new Map(), rows: 'all', typedRows: '', drop: [], extent: extentsOf(scope)[0] }
}

/** One file of several, opened by itself. */
export function isLoneShard({ source }: Scope): boolean {
  return Boolean(source.options.raw) || source.member.shards.length < wholeMember(source).shards.length
}

/** Those that make sense for what is open, the default first. Splits share their edits, and unrelated files do not. */
export function extentsOf(scope: Scope): Extent[] {
  const { source } = scope
  const isFolder = source.member.shards.length > 1 || source.member.sideFiles.length > 0
  if (isLoneShard(scope)) return ['file']
  if (source.collection.members.length === 1) return isFolder ? ['folder', 'file'] : ['file']
  if (familyOf(source).length > 1) return ['folder', 'own', 'file']
  return isFolder ? ['own', 'folder', 'file'] : ['file', 'own', 'folder']
}

export function setType(options: StoreApi<ExportOptions>, column: string, type: OutputType | undefined): void {
  const types = new Map(options.getState().types)
  if (type) types.set(column, type)
  else types.delete(column)
  options.setState({ types })
}

/** A saved recipe replaces every edit, type and left-out column, as one step. */
export function loadEdits(
  { edits, exportOptions }: { edits: Edits; exportOptions: StoreApi<ExportOptions> },
  saved: ColumnEdit[],
  drop: string[],
): void {
  const before = exportOptions.getState()
  const types = new Map(saved.flatMap(({ column, type }) => (type ? [[column, type]] : [])))
  const redo = (): void => exportOptions.setState({ types, drop })
  edits.asOneStep(() => {
    edits.setColumns(saved)
    redo()
    edits.record({ undo: () => exportOptions.setState({ types: before.types, drop: before.drop }), redo })
  })
}
