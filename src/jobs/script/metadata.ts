import type { Schema } from 'apache-arrow'
import type { Changes } from '../../formats/sidecars/change.ts'
import { featureOf, imageOptionsAt } from '../../formats/sidecars/features.ts'
import { ENTRIES, FOREIGN_SCHEMAS } from '../../formats/sidecars/schema-metadata.ts'
import { bound, bytes, type Code, dict, tuple } from './literal.ts'
import { cannotScript } from './refusal.ts'

/** The Python that does what `updatedSchemaMetadata` does, for the entries that this schema has. */
export function metadataCode({ metadata }: Schema, changes: Changes): Code | undefined {
  const { columns, identity, index } = changes
  if (index && 'field' in index) throw cannotScript('write a pandas index as a column')
  const isAffected = (key: keyof typeof ENTRIES): boolean =>
    metadata.has(key) && ENTRIES[key].isAffected(metadata.get(key)!, changes)
  if (columns.length === 0 && !isAffected('huggingface') && !isAffected('pandas')) return undefined
  const hasImages = columns.some(({ written }) => written?.type === 'image')
  const edits = new Map<string, Code>()
  if (isAffected('huggingface') || hasImages) {
    const features = dict(
      columns.map(({ names, written }) => [tuple(names), featureOf(written, imageOptionsAt(metadata, names))]),
    )
    const salt = metadata.get('huggingface')?.includes('"fingerprint"') ? identity : undefined
    edits.set('huggingface', bound('edit_huggingface', { features, salt }))
  }
  if (isAffected('pandas')) {
    const dropped = columns.filter(({ names, written }) => !written && names.length === 1)
    const topNames = (some: Changes['columns']): string[] => some.map(({ names }) => names[0])
    edits.set(
      'pandas',
      bound('edit_pandas', {
        changed: topNames(columns),
        dropped: topNames(dropped),
        index: index && tuple([index.start, index.stop, index.step]),
      }),
    )
  }
  // Another shard may have an entry that this one lacks. Dropping it is safe, and leaving it stale is not.
  const stale = [...FOREIGN_SCHEMAS, ...Object.keys(ENTRIES).filter((key) => !edits.has(key))]
  const remove = columns.length > 0 ? stale.map(bytes) : []
  if (edits.size === 0) return bound('without_entries', { remove })
  return bound('edited_metadata', {
    remove,
    edits: dict(Array.from(edits, ([key, edit]) => [bytes(key), edit])),
    add: hasImages ? bytes('huggingface') : undefined,
  })
}
