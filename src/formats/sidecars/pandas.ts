import type { Schema } from 'apache-arrow'
import { type Changes, isObject, type Json, parseObject } from './change.ts'

// The `pandas` entry of a schema: https://pandas.pydata.org/docs/development/developer.html

/** An index that is in no column. */
export interface RangeIndex {
  name: unknown
  start: number
  step: number
}

function rangeIn({ index_columns: levels }: Json): Json | undefined {
  return Array.isArray(levels) && levels.length === 1 && isObject(levels[0]) ? levels[0] : undefined
}

/** Null also where the range is not as long as the file, for pandas then ignores it. */
export function rangeIndexOf({ schema, rows }: { schema: Schema; rows: number }): RangeIndex | null {
  const range = rangeIn(parseObject(schema.metadata.get('pandas') ?? '') ?? {})
  if (range?.kind !== 'range' || ![range.start, range.stop, range.step].every(Number.isSafeInteger)) return null
  const { start, stop, step } = range as Record<string, number>
  return Math.max(0, Math.ceil((stop - start) / step)) === rows ? { name: range.name ?? null, start, step } : null
}

export function updatePandas(json: Json, { columns, index }: Changes): void {
  if (!Array.isArray(json.columns)) return
  const entries = json.columns.flatMap((entry: Json) => {
    const change = columns.find(({ names }) => names[0] === (entry?.field_name ?? entry?.name))
    if (!change) return [entry]
    const dropped = !change.written && change.names.length === 1
    return dropped ? [] : [{ ...entry, pandas_type: 'object', numpy_type: 'object', metadata: null }]
  })
  json.columns = entries
  const range = rangeIn(json)
  if (!index || !range) return
  if ('field' in index) {
    json.index_columns = [index.field]
    entries.push({
      name: range.name,
      field_name: index.field,
      pandas_type: 'int64',
      numpy_type: 'int64',
      metadata: null,
    })
  } else Object.assign(range, index)
}
