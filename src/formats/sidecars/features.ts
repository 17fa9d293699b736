import { frameLayout } from '../outputs/frames.ts'
import { type Changes, type ColumnChange, isObject, type Json, parseObject, type ShardChange } from './change.ts'
import { modeHolds } from './image-mode.ts'

// A feature is how Hugging Face `datasets` describes a column. Every version reads "Sequence"; "List" needs 4.0.

/**
 * Null for the canonical tensor types, which `datasets` has no feature for.
 * `options` are those of the Image that the column was.
 */
export function featureOf(written: ColumnChange['written'], options: Json = {}): Json | null {
  if (!written) return null
  const { type, frames, inSteps } = written
  const layout = frames ? frameLayout(written.layout) : written.layout
  const listOf = (feature: Json): Json => ({ feature, _type: 'Sequence' })
  let feature: Json | null = null
  if (type === 'image') {
    const { mode, ...others } = options
    feature = {
      ...((written.inPlace ? mode !== undefined : modeHolds(mode, layout)) && { mode }),
      ...others,
      _type: 'Image',
    }
  }
  if (type === 'huggingface')
    feature = { shape: layout.shape, dtype: layout.dtype, _type: `Array${layout.shape.length}D` }
  if (type === 'list' && layout.dtype !== 'bfloat16')
    feature = layout.shape.reduce<Json>(listOf, { dtype: layout.dtype, _type: 'Value' })
  return feature && frames && !inSteps ? listOf(feature) : feature
}

/** Edits in place an object with `features`, as in dataset_info.json. */
export function updateInfo(info: Json, { columns }: Changes): void {
  if (!isObject(info.features)) return
  for (const { names, written } of columns) {
    const name = names.at(-1)!
    const parent = names.slice(0, -1).reduce(membersOf, info.features)
    const feature = featureOf(written, imageIn(parent[name]))
    if (feature) define(parent, name, feature)
    else delete parent[name]
  }
}

/** Of the Image that a schema's `huggingface` entry has at these names. */
export function imageOptionsAt(metadata: ReadonlyMap<string, string>, names: string[]): Json | undefined {
  const info = parseObject(metadata.get('huggingface') ?? '')?.info
  if (!isObject(info) || !isObject(info.features)) return undefined
  return imageIn(names.slice(0, -1).reduce(membersOf, info.features)[names.at(-1)!])
}

function imageIn(feature: unknown): Json | undefined {
  if (Array.isArray(feature)) return imageIn(feature[0])
  if (!isObject(feature)) return undefined
  return feature._type === 'Image' ? feature : imageIn(feature.feature)
}

/** The changes that one description of all these shards can follow; null where they end up with different features. */
export function sharedChanges(shards: ShardChange[]): Changes | null {
  const sets = [...new Map(shards.map((shard) => [shard.changes, shard])).values()]
  const columns = new Map<string, ColumnChange>()
  for (const { changes } of sets)
    for (const change of changes.columns) columns.set(JSON.stringify(change.names), change)
  const describe = (change?: ColumnChange): string =>
    JSON.stringify(change && [change.written?.type, featureOf(change.written)])
  for (const [key, change] of columns) {
    const differs = ({ fields, changes }: ShardChange): boolean =>
      fields.includes(change.names[0]) &&
      describe(changes.columns.find(({ names }) => JSON.stringify(names) === key)) !== describe(change)
    if (sets.some(differs)) return null
  }
  const index = sets.map(({ changes }) => changes.index).find((change) => change && 'field' in change)
  return { columns: [...columns.values()], identity: sets.map(({ changes }) => changes.identity).join(''), index }
}

/** The features of a struct's members, also where it is the item of a list. */
function membersOf(parent: Json, name: string): Json {
  const old = Object.hasOwn(parent, name) ? parent[name] : undefined
  if (Array.isArray(old) && isObject(old[0])) return old[0]
  if (!isObject(old)) define(parent, name, {})
  else if (typeof old._type === 'string' && isObject(old.feature)) {
    if (old._type !== 'Sequence') return old.feature
    // Before 4.0, this meant a struct of lists.
    const members = Object.entries(old.feature).map(([key, feature]) => [key, { ...old, feature }])
    define(parent, name, Object.fromEntries(members))
  }
  return parent[name] as Json
}

/** Plain assignment would miss a column named `__proto__`. */
function define(object: Json, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}

/** `datasets` caches the results of `map` by fingerprint, so an unchanged one would bring back the old values. */
export function newFingerprint(old: string, { identity }: Changes): string {
  return digestOf(old + identity)
}

/** FNV-1a, which gives the 16 digits of a fingerprint. */
export function digestOf(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(16).padStart(16, '0')
}
