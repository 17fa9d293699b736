import type { Field, Schema } from 'apache-arrow'
import type { UserError } from '../../core/errors.ts'
import { typeName } from '../../formats/arrow/type-name.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { rowFeature } from '../../formats/encodings/features.ts'
import { findColumns } from '../../formats/encodings/find-columns.ts'
import { isFaultOfFile, type Location } from '../../formats/sources/source.ts'
import type { Table } from '../../formats/table.ts'
import type { OpenFile, OpenOptions } from '../dataset.ts'
import { type Description, describeFile } from './describe.ts'
import { type LocatedTable, openTableAt } from './open-table.ts'
import { type Signature, signatureOf } from './signature.ts'
import type { SourcePool } from './source-pool.ts'

/** What files with one schema share, as the same objects. */
interface Contents {
  schema: Schema
  description: Description
  signature: Signature
}

/** What is kept of a file once it has been looked at: little, as there may be very many. */
export interface Survey extends Pick<Table, 'format' | 'codec' | 'rows'>, Contents {
  location: Location
  bytes: number
  version: string | undefined
}

export interface Failure {
  location: Location
  error: UserError
}

/** A file that is taken to be like those that it is named like. */
export interface Unread {
  location: Location
}

const FILES_AT_ONCE = 8

export function isSurvey(file: Survey | Failure | Unread): file is Survey {
  return 'rows' in file
}

export function contentsOf(file: OpenFile): Contents {
  const description = describeFile(file)
  return { schema: file.table.schema, description, signature: signatureOf(file.table, description) }
}

export function surveyOf(location: Location, { table, length, version }: LocatedTable, contents: Contents): Survey {
  const { format, codec, rows } = table
  return { location, bytes: length, version, format, codec, rows, ...contents }
}

function fieldKey(field: Field): unknown {
  return [field.name, field.nullable, typeName(field.type), [...field.metadata], field.type.children?.map(fieldKey)]
}

function schemaKey({ format, schema, rows, unreadable, arrays, views }: Table): string {
  return JSON.stringify([
    format,
    schema.fields.map(fieldKey),
    rowFeature(schema),
    rows > 0,
    [...unreadable],
    arrays,
    views,
  ])
}

/** Reads each file's schema and row count. Cells are read only for the first file with each schema. */
export async function surveyFiles(
  locations: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<(Survey | Failure)[]> {
  const quiet = { signal: context.signal }
  const descriptions = new Map<string, Promise<Contents>>()
  const describe = async (table: Table): Promise<Contents> =>
    contentsOf({ table, ...(await findColumns(table, quiet)) })

  const survey = async (location: Location): Promise<Survey | Failure> => {
    try {
      const opened = await openTableAt(location, options, pool, quiet)
      const { table } = opened
      const key = schemaKey(table)
      if (!descriptions.has(key)) descriptions.set(key, describe(table))
      return surveyOf(location, opened, await descriptions.get(key)!)
    } catch (error) {
      if (isFaultOfFile(error)) return { location, error }
      throw error
    }
  }

  const results: (Survey | Failure)[] = []
  for (let start = 0; start < locations.length; start += FILES_AT_ONCE) {
    await checkpoint(context)
    context.onProgress?.({ label: 'Opening files', done: start, total: locations.length, unit: 'files' })
    results.push(...(await Promise.all(locations.slice(start, start + FILES_AT_ONCE).map(survey))))
  }
  return results
}
