import type { Schema } from 'apache-arrow'
import { isRecord } from './json.ts'

// The `huggingface` entry of a schema's metadata, as datasets' features/features.py writes it.

/** The feature of the whole row, as a struct. The entry is only a hint, so a damaged one is no error. */
export function rowFeature({ metadata }: Schema): unknown {
  try {
    return JSON.parse(metadata.get('huggingface') ?? '{}').info?.features
  } catch {
    return undefined
  }
}

/** Lists are `[item]` or `{ feature: item }`. A Sequence of a dict is stored as a dict of lists, so they are skipped. */
function withoutLists(feature: unknown): unknown {
  if (Array.isArray(feature)) return withoutLists(feature[0])
  return isRecord(feature) && typeof feature._type === 'string' && feature.feature
    ? withoutLists(feature.feature)
    : feature
}

export function childFeature(feature: unknown, name: string): unknown {
  const struct = withoutLists(feature)
  return isRecord(struct) && Object.hasOwn(struct, name) ? struct[name] : undefined
}

/** Undefined unless the feature is an Image, or a list of them. With `decode=False`, `datasets` applies no mode. */
export function imageFeature(feature: unknown): { mode?: string } | undefined {
  if (childFeature(feature, '_type') !== 'Image') return undefined
  const mode = childFeature(feature, 'mode')
  return typeof mode === 'string' && mode && childFeature(feature, 'decode') !== false ? { mode } : {}
}

/** Of a ClassLabel, or of a list of them. */
export function classNames(feature: unknown): string[] | undefined {
  const item = withoutLists(feature)
  const names = isRecord(item) && item._type === 'ClassLabel' && item.names
  return Array.isArray(names) ? names : undefined
}

/** "7 Sneaker": a class's number, with its name where it has one. */
export function withClassName(number: string, feature: unknown): string {
  const name = classNames(feature)?.[Number(number)]
  return name ? `${number} ${name}` : number
}
