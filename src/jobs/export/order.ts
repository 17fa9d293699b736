import { partsText, selectionText } from '../../core/recipe/flags.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import type { Conversion, ForDataset } from './conversion.ts'
import { editsToFlags } from './edit-flags.ts'
import type { ColumnEdit, RowChoice } from './request.ts'
import type { ExportSource } from './source.ts'

/** An export from the page. It holds just what a `convert` command holds, so the two cannot differ. It can be posted. */
export interface ExportOrder {
  source: ExportSource
  options: OpenOptions
  conversion: Conversion & { edits: ColumnEdit[] }
  /** A file's name, or a folder's, which the page saves as a zip. */
  output: string
  toFolder: boolean
}

/** The `convert` command for an order, as arguments. */
export function convertArguments({ source, options, conversion, output, toFolder }: ExportOrder): string[] {
  const path = (name: string): string => (name.startsWith('-') ? `./${name}` : name)
  const flags = (name: string, values: (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [`--${name}`, value]))
  const named = <Rows>(choices: ForDataset<Rows>[] = [], text: (rows: Rows) => string): string[] =>
    choices.map(({ dataset, rows }) => (dataset === undefined ? '' : `${dataset}=`) + text(rows))
  const { edits, dataset, rows, leaveOut, leaveOutEpisodes, drop, codec, target } = conversion
  return [
    'stridescope',
    'convert',
    path(source.input),
    path(output),
    ...flags('file', source.files),
    ...flags('dataset', [dataset]),
    ...(options.raw ? ['--raw'] : options.rowsAxis === 0 ? ['--rows-axis', '0'] : []),
    ...editsToFlags(edits),
    ...flags('rows', named(rows, choiceText)),
    ...flags('leave-out', named(leaveOut, partsText)),
    ...flags('leave-out-episodes', [leaveOutEpisodes && partsText(leaveOutEpisodes)]),
    ...flags('drop', drop),
    ...flags('compression', [codec]),
    ...flags('format', [toFolder ? target : undefined]),
  ]
}

function choiceText(rows: RowChoice): string {
  if ('slice' in rows) return selectionText(rows)
  return rows.indices.length > 0 ? selectionText({ indices: Array.from(rows.indices) }) : '0:0'
}
