import { UserError } from '../../core/errors.ts'
import { parseParts, parseSelection } from '../../core/recipe/parse.ts'
import { baseOf } from '../../dataset/shards/names.ts'
import { holdsPlainArrays, targetLike, TARGETS, withoutSuffix } from '../../formats/writers/targets.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'
import { convertArguments, type ExportOrder } from '../../jobs/export/order.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { type ExportSource, rebasedEdit, sourceOf, withoutPrefix } from '../../jobs/export/source.ts'
import { columnEditsOf, type Edited, fromColumnEdits, UNEDITED } from './edited.ts'
import { defaultOptions, type ExportOptions, isLoneShard } from './export-options.ts'
import { leaveOutOf } from './left-out.ts'
import type { Scope } from './scope.ts'

/** What is on the screen besides the dialog. */
export interface OnScreen {
  edited: Edited
  column: string | null
  /** The rows that pass the table's filter, if there is one. */
  filtered: Uint32Array | null
}

export function orderOf(scope: Scope, options: ExportOptions, screen: OnScreen): ExportOrder {
  const { info } = scope
  const { target, extent } = options
  const source = exportSource(scope)
  const toFolder = extent !== 'file'
  const hasOthers = scope.source.collection.members.length > 1 && !isLoneShard(scope)
  const name = withoutPrefix(scope.source.member.name, source.prefix)
  const conversion = {
    edits: editsFor(scope, options, screen).map((edit) => rebasedEdit(edit, source)),
    drop: TARGETS[target].bareArray
      ? []
      : options.drop.filter((field) => !toFolder || !info.partitions.includes(field)),
    target: toFolder && target === info.format && target === targetLike(info.format) ? undefined : target,
    codec: TARGETS[target].bareArray ? undefined : TARGETS[target].codecs.find((allowed) => allowed === options.codec),
    dataset: hasOthers && extent !== 'folder' ? name : undefined,
    ...rowsFor(
      options,
      screen,
      (member) => (toFolder && hasOthers ? withoutPrefix(member, source.prefix) : undefined),
      scope.source.member.name,
    ),
  }
  const opening = scope.source.options.raw ? { raw: true } : info.rowsAxis === 'on' ? { rowsAxis: 0 as const } : {}
  return { source, options: opening, conversion, output: outputName(scope, source, options), toFolder }
}

/** The command that makes these edits, with the dialog's first choices. */
export function commandOf(scope: Scope, edits: ColumnEdit[]): string[] {
  const edited = { ...UNEDITED, ...fromColumnEdits(edits) }
  return convertArguments(
    orderOf(scope, defaultOptions(scope), { edited, column: edits[0]?.column ?? null, filtered: null }),
  )
}

function exportSource(scope: Scope): ExportSource {
  const { collection, member, link } = scope.source
  const all = [...collection.members.flatMap(({ shards }) => shards), ...collection.sideFiles, ...collection.passedOver]
  const source = sourceOf(all, isLoneShard(scope) && all.length > 1 ? member.shards[0] : undefined)
  // A relative address is the local server's, and the command can read that file itself.
  return link?.[0] === 'url' && /^(https?|hf):/i.test(link[1]) ? { ...source, input: link[1] } : source
}

/** Every column with an edit or a type of its own, this data set's first and in its order. */
function editsFor(
  { info }: Scope,
  { target, types, extent }: ExportOptions,
  { edited, column }: OnScreen,
): ColumnEdit[] {
  const edits = new Map(columnEditsOf(edited).map((edit) => [edit.column, edit]))
  const editOf = (name: string): ColumnEdit => edits.get(name) ?? { column: name, recipe: {} }
  if (TARGETS[target].bareArray) {
    if (column === null) throw new UserError('A .npy file holds one tensor column, and this file has none')
    return [editOf(column)]
  }
  const names = new Set([
    ...info.columns.map(({ name }) => name),
    ...(extent === 'folder' ? [...edits.keys(), ...types.keys()] : []),
  ])
  return [...names]
    .map((name) => ({ ...editOf(name), type: holdsPlainArrays(target) ? undefined : types.get(name) }))
    .filter(({ column: name, type }) => edits.has(name) || type)
}

function rowsFor(
  { rows, typedRows, extent }: ExportOptions,
  { edited, filtered }: OnScreen,
  nameOf: (member: string) => string | undefined,
  own: string,
): Pick<Conversion, 'rows' | 'leaveOut' | 'leaveOutEpisodes'> {
  const dataset = nameOf(own)
  const leaveOut = leaveOutOf(edited)
    .filter((choice) => extent !== 'file' || choice.dataset === own)
    .map((choice) => ({ ...choice, dataset: nameOf(choice.dataset) }))
  if (rows === 'filtered' && filtered) return { rows: [{ dataset, rows: { indices: filtered } }], leaveOut }
  if (typedRows.trim() === '') return { leaveOut }
  if (rows === 'typed') return { rows: [{ dataset, rows: parseSelection(typedRows) }], leaveOut }
  if (rows === 'except') return { leaveOut: [...leaveOut, { dataset, rows: parseParts(typedRows) }] }
  return { leaveOut, leaveOutEpisodes: rows === 'episodes' ? parseParts(typedRows) : undefined }
}

/** Of a folder on the hub, the last name in its address. */
function folderName(folder: string): string {
  return folder.startsWith('hf://') ? baseOf(folder).replace(/@.*/, '') : folder
}

/** A folder is named after the one that was opened, and loose files after their data set. */
function outputName(
  { info, source: { collection } }: Scope,
  { input, files, locations }: ExportSource,
  { target, extent }: ExportOptions,
): string {
  const own = withoutSuffix(baseOf(info.name)).replace(/[-_ ]*\*.*$/, '') || 'data'
  const folder = folderName(locations[0].listedIn ?? input)
  if (extent !== 'file') return `${input !== '.' ? folder : collection.members.length === 1 ? own : 'data'}-fixed`
  const { suffixes } = TARGETS[target]
  const isWholeFolder = collection.members.length === 1 && !files && locations[0].inFolder
  return `${isWholeFolder ? folder : own}-fixed${suffixes.find((suffix) => info.name.toLowerCase().endsWith(suffix)) ?? suffixes[0]}`
}
