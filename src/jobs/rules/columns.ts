import { globTest } from '../../core/text/glob.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import { mainColumns } from '../../formats/encodings/column.ts'
import { mergeEdits, type TypedEdit } from '../export/edit-flags.ts'
import type { ColumnEdit } from '../export/request.ts'

/** The tensor columns, good or bad, that a name stands for: as a pattern only where no column has that very name. */
export function namedColumns({ columns, badColumns, fields }: DatasetInfo, name: string | undefined): string[] {
  if (columns.some((column) => column.name === name)) return [name!]
  const names = [...mainColumns(columns), ...badColumns].map((column) => column.name)
  if (name === undefined) return names
  const isName = names.includes(name) || fields.some((field) => field.name === name)
  return names.filter(isName ? (other) => other === name : globTest(name))
}

/** As `findColumn`, with its errors, but a pattern may give several. */
export function matchColumns(info: DatasetInfo, name: string | undefined): string[] {
  const names = name === undefined ? [] : namedColumns(info, name)
  return (names.length > 0 ? names : [name]).map((each) => findColumn(info, each).name)
}

/** One edit for each column that the typed ones stand for. */
export function resolveEdits(info: DatasetInfo, edits: TypedEdit[]): ColumnEdit[] {
  return mergeEdits(edits.flatMap((edit) => matchColumns(info, edit.column).map((column) => ({ ...edit, column }))))
}
