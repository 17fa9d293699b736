import { CONTAINERS } from '../../formats/containers.ts'
import type { Location } from '../../formats/sources/source.ts'
import { numberedSet } from './names.ts'
import type { Survey } from './survey.ts'

/** Whether numbered files share out one set of tensors, where a data set's shards would each have them all. */
export function isShardedModel(surveys: Survey[]): boolean {
  if (surveys.length < 2 || !CONTAINERS[surveys[0].format].arrays) return false
  const set = numberedSet(surveys[0].location.name)
  if (set === null || surveys.some(({ location }) => numberedSet(location.name) !== set)) return false
  const names = surveys.flatMap(({ description }) => description.fields.map(({ name }) => name))
  return new Set(names).size === names.length
}

/** The shards as one file: model.safetensors for model-00001-of-00002.safetensors and its fellow. */
export function wholeModel(surveys: Survey[]): Location {
  const first = surveys[0].location
  const name = numberedSet(first.name)!
    .replace(/(?<=[^/])[-_.]?\*[-_]of[-_]\d+/, '')
    .replace('*', 'all')
  const files = surveys.map(({ location, bytes, version }) => ({ location, length: bytes, version }))
  return { ...first, name, bundle: { of: 'arrays', files } }
}
