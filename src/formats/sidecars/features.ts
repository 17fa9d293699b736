import { frameLayout } from '../outputs/frames.ts'
import { type Changes, type ColumnChange, isObject, type Json } from './change.ts'

// A feature is how Hugging Face `datasets` describes a column. Every version reads "Sequence"; "List" needs 4.0.

/** Null for the canonical tensor types, which `datasets` has no feature for. */
export function featureOf(written: ColumnChange['written']): Json | null {
  if (!written) return null
  const { type, frames } = written
  const layout = frames ? frameLayout(written.layout) : written.layout
  const listOf = (feature: Json): Json => ({ feature, _type: 'Sequence' })
  let feature: Json | null = null
  if (type === 'image') feature = { _type: 'Image' }
  if (type === 'huggingface')
    feature = { shape: layout.shape, dtype: layout.dtype, _type: `Array${layout.shape.length}D` }
  if (type === 'list' && layout.dtype !== 'bfloat16')
    feature = layout.shape.reduce<Json>(listOf, { dtype: layout.dtype, _type: 'Value' })
  return feature && frames ? listOf(feature) : feature
}

/** Edits in place an object with `features`, as in dataset_info.json. */
export function updateInfo(info: Json, { columns }: Changes): void {
  if (!isObject(info.features)) return
  for (const { names, written } of columns) {
    const name = names.at(-1)!
    let parent = info.features
    for (const struct of names.slice(0, -1)) {
      if (!Object.hasOwn(parent, struct) || !isObject(parent[struct])) define(parent, struct, {})
      parent = parent[struct] as Json
    }
    const [feature, old] = [featureOf(written), parent[name]]
    // An Image's options, such as its mode, still hold.
    if (feature?._type === 'Image' && isObject(old) && old._type === 'Image') continue
    if (feature) define(parent, name, feature)
    else delete parent[name]
  }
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
