import { selectionText } from '../../core/recipe/flags.ts'
import type { DatasetInfo, OpenOptions } from '../../dataset/dataset.ts'
import { editsToFlags } from './edit-flags.ts'
import type { ExportRequest } from './request.ts'

/** The `convert` command for a request, as arguments. */
export function convertArguments(
  request: ExportRequest,
  input: string,
  output: string,
  info: DatasetInfo,
  options: OpenOptions,
): string[] {
  const path = (name: string): string => (name.startsWith('-') ? `./${name}` : name)
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [`--${name}`, value])
  const { rows } = request
  return [
    'stridescope',
    'convert',
    path(input),
    path(output),
    ...(options.raw ? ['--raw'] : info.rowsAxis === 'on' ? ['--rows-axis', '0'] : []),
    ...editsToFlags(request.edits),
    ...flag('rows', rows && selectionText('slice' in rows ? rows : { indices: Array.from(rows.indices) })),
    ...(request.drop ?? []).flatMap((name) => flag('drop', name)),
    ...flag('compression', request.codec),
    ...flag('format', request.folder && request.target !== info.format ? request.target : undefined),
  ]
}
