import { formatNames } from '../core/text/format.ts'
import type { BadColumn } from '../formats/encodings/column.ts'
import type { DatasetInfo } from './dataset.ts'

/** What the file holds and no column does, such as a Python object in a checkpoint. */
export function leftOutOf({ badColumns, fields }: DatasetInfo): BadColumn[] {
  return badColumns.filter(
    ({ name }) => !fields.some((field) => name === field.name || name.startsWith(`${field.name}.`)),
  )
}

/** One warning for them all, or none. */
export function leftOutWarnings(leftOut: BadColumn[]): string[] {
  if (leftOut.length === 0) return []
  const [{ name, error }] = leftOut
  if (leftOut.length === 1) return [`"${name}" is left out: ${error}`]
  return [`${formatNames(leftOut.map((column) => column.name))} are left out. Of "${name}": ${error}`]
}
