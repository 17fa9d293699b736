import type { Schema } from 'apache-arrow'
import type { Changes } from '../../formats/sidecars/change.ts'
import { featureOf } from '../../formats/sidecars/features.ts'
import { FOREIGN_SCHEMAS } from '../../formats/sidecars/schema-metadata.ts'
import { bound, bytes, type Code, dict, tuple } from './literal.ts'

/** The Python that does what `updatedSchemaMetadata` does, for the entries that this schema has. */
export function metadataCode({ metadata }: Schema, { columns, identity }: Changes): Code | undefined {
  if (columns.length === 0) return undefined
  const hasImages = columns.some(({ written }) => written?.type === 'image')
  const edits = new Map<string, Code>()
  if (metadata.has('huggingface') || hasImages) {
    const features = dict(columns.map(({ names, written }) => [tuple(names), featureOf(written)]))
    const salt = metadata.get('huggingface')?.includes('"fingerprint"') ? identity : undefined
    edits.set('huggingface', bound('edit_huggingface', { features, salt }))
  }
  if (metadata.has('pandas')) {
    const dropped = columns.filter(({ names, written }) => !written && names.length === 1)
    const topNames = (changes: Changes['columns']): string[] => changes.map(({ names }) => names[0])
    edits.set('pandas', bound('edit_pandas', { changed: topNames(columns), dropped: topNames(dropped) }))
  }
  // Another shard may have an entry that this one lacks. Dropping it is safe, and leaving it stale is not.
  const remove = [...FOREIGN_SCHEMAS, ...['huggingface', 'pandas'].filter((key) => !edits.has(key))].map(bytes)
  if (edits.size === 0) return bound('without_entries', { remove })
  return bound('edited_metadata', {
    remove,
    edits: dict(Array.from(edits, ([key, edit]) => [bytes(key), edit])),
    add: hasImages ? bytes('huggingface') : undefined,
  })
}
