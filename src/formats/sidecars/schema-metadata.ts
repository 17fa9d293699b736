import { type Changes, editJson, isObject, type Json } from './change.ts'
import { newFingerprint, updateInfo } from './features.ts'
import { updatePandas } from './pandas.ts'

/** Whole copies of the schema that other writers leave. Their readers trust them over the file's own. */
export const FOREIGN_SCHEMAS = [
  'org.apache.spark.sql.parquet.row.metadata',
  'parquet.avro.schema',
  'avro.schema',
  'iceberg.schema',
  'dataset-toolkit.unischema.v1',
]

interface Entry {
  isAffected(text: string, changes: Changes): boolean
  update(json: Json, changes: Changes): void
}

export const ENTRIES = {
  huggingface: {
    isAffected: (text, { columns, identity }) =>
      columns.length > 0 || (identity !== '' && text.includes('"fingerprint"')),
    update(json, changes) {
      if (changes.columns.length > 0) {
        if (!isObject(json.info)) json.info = {}
        const info = json.info as Json
        info.features ??= {}
        updateInfo(info, changes)
      }
      if (typeof json.fingerprint === 'string') json.fingerprint = newFingerprint(json.fingerprint, changes)
    },
  },
  pandas: {
    isAffected: (_, { columns, index }) => columns.length > 0 || index !== undefined,
    update: updatePandas,
  },
} satisfies Record<string, Entry>

export function updatedSchemaMetadata(old: ReadonlyMap<string, string>, changes: Changes): Map<string, string> {
  const metadata = new Map(old)
  if (changes.columns.length > 0) for (const key of FOREIGN_SCHEMAS) metadata.delete(key)
  // Only this entry tells `datasets` that a struct of bytes and a path is an image.
  const hasImages = changes.columns.some(({ written }) => written?.type === 'image')
  for (const [key, entry] of Object.entries(ENTRIES)) {
    const before = metadata.get(key) ?? ''
    if (!entry.isAffected(before, changes)) continue
    const edit = (text: string): string | null => editJson(text, (json) => entry.update(json, changes))
    const text = edit(before) ?? (key === 'huggingface' && hasImages ? edit('{}') : null)
    if (text === null) metadata.delete(key)
    else metadata.set(key, text)
  }
  return metadata
}
