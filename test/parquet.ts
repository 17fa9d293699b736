import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { cellText } from '../src/formats/arrow/cell-text.ts'
import { rowKey } from '../src/formats/arrow/row.ts'
import type { Context } from '../src/formats/context.ts'
import { openParquet } from '../src/formats/parquet/open.ts'
import { memorySource } from '../src/formats/sources/source.ts'
import type { FieldPath, Table } from '../src/formats/table.ts'
import { fixture } from './paths.ts'

export const openFixture = (name: string) =>
  openParquet(memorySource(readFileSync(fixture(`parquet/${name}.parquet`))), {})

export const range = (rows: number) => fc.tuple(fc.nat(rows), fc.nat(rows)).map((ends) => ends.sort((a, b) => a - b))

export const readFields = (table: Table, start: number, end: number, context: Context = {}) =>
  Promise.all(table.schema.fields.map((_, index) => table.read([index], start, end, context)))

/** For each field, text that stands for each row's exact bits. */
export async function keysOf(table: Table, start: number, end: number, context?: Context) {
  const fields = await readFields(table, start, end, context)
  return fields.map((array) => Array.from({ length: array.length }, (_, row) => rowKey(array, row)))
}

export async function cells(table: Table, path: FieldPath) {
  const array = await table.read(path, 0, table.rows, {})
  return Array.from({ length: array.length }, (_, row) => cellText(array, row))
}

/** A source that counts what is read of it, and honours cancellation as a real one does. */
export function counted(content: Uint8Array) {
  const source = {
    length: content.length,
    bytes: 0,
    onRead() {},
    async read(offset: number, length: number, context?: Context) {
      source.bytes += length
      source.onRead()
      await Promise.resolve()
      context?.signal?.throwIfAborted()
      return memorySource(content).read(offset, length)
    },
  }
  return source
}
