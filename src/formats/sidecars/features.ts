import { frameLayout } from '../outputs/frames.ts'
import { type Changes, type ColumnChange, isObject, type Json } from './change.ts'

// A feature is how Hugging Face `datasets` describes a column. Every version reads "Sequence"; "List" needs 4.0.

/** Null for the canonical tensor types, which `datasets` has no feature for. */
export function featureOf(written: ColumnChange['written']): Json | null {
  if (!written) return null
  const { type, frames, inSteps } = written
  const layout = frames ? frameLayout(written.layout) : written.layout
  const listOf = (feature: Json): Json => ({ feature, _type: 'Sequence' })
  let feature: Json | null = null
  if (type === 'image') feature = { _type: 'Image' }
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
    const [feature, old] = [featureOf(written), parent[name]]
    // An Image's options, such as its mode, still hold.
    if (feature?._type === 'Image' && isObject(old) && old._type === 'Image') continue
    if (feature) define(parent, name, feature)
    else delete parent[name]
  }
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
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(old + identity))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(16).padStart(16, '0')
}
