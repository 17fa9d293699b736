import { Field, Int32, Int64, Schema, Utf8 } from 'apache-arrow'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { nullArray, takeRows } from '../../formats/arrow/take.ts'
import type { Table } from '../../formats/table.ts'
import { partitionsOf } from './names.ts'

/** One of Hive's `key=value` folders, as a column that has one value in all of a shard's rows. */
export interface Partition {
  key: string
  type: keyof typeof TYPES
  value: string | null
}

const TYPES = {
  int32: { type: new Int32(), bytes: (text: string) => new Uint8Array(Int32Array.of(Number(text)).buffer) },
  int64: { type: new Int64(), bytes: (text: string) => new Uint8Array(BigInt64Array.of(BigInt(text)).buffer) },
  string: { type: new Utf8(), bytes: (text: string) => new TextEncoder().encode(text) },
}

/** int32 as in pyarrow, or int64 as in DuckDB where that is too small. Like DuckDB, this keeps "007" as text. */
function typeOf(values: string[]): Partition['type'] {
  const fit = (bits: number): boolean =>
    values.every((text) => /^(0|-?[1-9]\d*)$/.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text))
  return values.length === 0 || !fit(64) ? 'string' : fit(32) ? 'int32' : 'int64'
}

/** For each path, the same keys. A column that the files hold themselves is none. */
export function partitionsAmong(paths: string[], fields: string[]): Partition[][] {
  const found = paths.map(partitionsOf)
  const keys = [...new Set(found.flatMap((values) => [...values.keys()]))].filter((key) => !fields.includes(key))
  const types = keys.map((key) => typeOf(found.flatMap((values) => values.get(key) ?? [])))
  return found.map((values) => keys.map((key, index) => ({ key, type: types[index], value: values.get(key) ?? null })))
}

function cellOf({ type: name, value }: Partition): ArrayData {
  const { type, bytes } = TYPES[name]
  if (value === null) return nullArray(type, 1)
  const values = bytes(value)
  const offsets = name === 'string' ? Int32Array.of(0, values.length) : undefined
  return { type, length: 1, validity: null, values, offsets, children: [] }
}

/** The table with its partitions as its last fields. */
export function withPartitions(table: Table, partitions: Partition[]): Table {
  if (partitions.length === 0) return table
  const { fields, metadata } = table.schema
  const cells = partitions.map(cellOf)
  const added = partitions.map(({ key }, index) => new Field(key, cells[index].type, true))
  return {
    ...table,
    schema: new Schema([...fields, ...added], metadata, new Map()),
    async read(path, start, end, context) {
      const cell = cells[path[0] - fields.length]
      return cell ? takeRows(cell, new Int32Array(end - start)) : table.read(path, start, end, context)
    },
    async weigh(path, row, context, until) {
      const cell = cells[path[0] - fields.length]
      return cell ? { end: table.rows, bytesPerRow: cell.values!.length } : table.weigh(path, row, context, until)
    },
  }
}
