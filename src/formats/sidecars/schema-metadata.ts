import { type Changes, editJson, isObject, type Json } from './change.ts'
import { newFingerprint, updateInfo } from './features.ts'

/** Whole copies of the schema that other writers leave. Their readers trust them over the file's own. */
export const FOREIGN_SCHEMAS = [
  'org.apache.spark.sql.parquet.row.metadata',
  'parquet.avro.schema',
  'avro.schema',
  'iceberg.schema',
  'dataset-toolkit.unischema.v1',
]

const UPDATES: Record<string, (json: Json, changes: Changes) => void> = {
  huggingface(json, changes) {
    if (!isObject(json.info)) json.info = {}
    const info = json.info as Json
    info.features ??= {}
    updateInfo(info, changes)
    if (typeof json.fingerprint === 'string') json.fingerprint = newFingerprint(json.fingerprint, changes)
  },
  pandas(json, { columns }) {
    if (!Array.isArray(json.columns)) return
    json.columns = json.columns.flatMap((entry: Json) => {
      const change = columns.find(({ names }) => names[0] === (entry?.field_name ?? entry?.name))
      if (!change) return [entry]
      const dropped = !change.written && change.names.length === 1
      return dropped ? [] : [{ ...entry, pandas_type: 'object', numpy_type: 'object', metadata: null }]
    })
  },
}

export function updatedSchemaMetadata(old: ReadonlyMap<string, string>, changes: Changes): Map<string, string> {
  const metadata = new Map(old)
  if (changes.columns.length === 0) return metadata
  for (const key of FOREIGN_SCHEMAS) metadata.delete(key)
  // Only this entry tells `datasets` that a struct of bytes and a path is an image.
  const hasImages = changes.columns.some(({ written }) => written?.type === 'image')
  for (const [key, update] of Object.entries(UPDATES)) {
    const edit = (text: string): string | null => editJson(text, (json) => update(json, changes))
    const text = edit(metadata.get(key) ?? '') ?? (key === 'huggingface' && hasImages ? edit('{}') : null)
    if (text === null) metadata.delete(key)
    else metadata.set(key, text)
  }
  return metadata
}
