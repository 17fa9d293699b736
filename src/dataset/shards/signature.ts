import { CONTAINERS } from '../../formats/containers.ts'
import type { Survey } from './survey.ts'

/** What shards must share, for each field. A tensor's sizes are not part of it, since Ray gives each block its own. */
export function fieldSignatures({ format, description: { fields, columns } }: Survey): string[] {
  const byName = new Map(columns.map((column) => [column.name, column]))
  const layoutOf = (name: string): unknown => [byName.get(name)?.dimNames, byName.get(name)?.permutation]
  const signatureOf = ({ name, type, tensors }: (typeof fields)[number]): unknown => {
    const column = tensors.length === 1 ? byName.get(name) : undefined
    const storage = type.replace(/large_|_view/g, '')
    // A grey picture may lie among colour ones, but labels stay apart.
    if (column && CONTAINERS[format].arrays) return [column.dtype, (column.shape?.length ?? 0) > 1]
    // What binary cells hold is only a guess from the first of them.
    if (tensors.length === 0 || (storage.includes('binary') && column?.dtype !== 'bfloat16')) return storage
    return [column?.dtype ?? storage.replace(/>\[\d+\]/g, '>'), tensors.map(layoutOf)]
  }
  return fields.map((field) => JSON.stringify([field.name, signatureOf(field)]))
}

/** Names the first column in which a shard differs from the first shard; null if they all agree. */
export function mismatchAmong([first, ...others]: Survey[]): string | null {
  const expected = fieldSignatures(first)
  for (const other of others) {
    const found = fieldSignatures(other)
    const index = (found.length > expected.length ? found : expected).findIndex((_, at) => found[at] !== expected[at])
    if (index < 0) continue
    const [ours, theirs] = [first, other].map(({ location, description: { fields } }) => {
      return `${location.name} has ${fields[index] ? `"${fields[index].name}" (${fields[index].type})` : 'no such column'}`
    })
    return `The shards differ in a column's name, type or layout: ${ours}, and ${theirs}. Open them one at a time`
  }
  return null
}
