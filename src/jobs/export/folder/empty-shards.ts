import type { Dataset } from '../../../dataset/dataset.ts'
import { numberedSet, shardNumber } from '../../../dataset/shards/names.ts'
import type { Part } from './part.ts'

const NUMBERS = /(\d+)([-_]of[-_])(\d+)(?=[^/]*$)/

/**
 * Leaves out the shards that lose all their rows, since `load_dataset` 5.0 fails on an empty one before a full one.
 * A numbered set is numbered anew, so that none of it seems to be missing. An empty data set keeps its first shard.
 */
export function withoutEmptied({ shards }: Dataset, outputs: Part['outputs']): Part['outputs'] {
  const hasRows = outputs.some(({ rows }) => rows > 0)
  const result = outputs.map(({ name, rows }, index) => ({
    name: rows === 0 && shards[index].rows > 0 && (hasRows || index > 0) ? null : name,
    rows,
  }))
  const sets = outputs.map(({ name }) => numberedSet(name!))
  for (const set of new Set(sets.filter((own, index) => own !== null && result[index].name === null))) {
    const members = result.filter((_, index) => sets[index] === set)
    const { index: first, count } = shardNumber(outputs[sets.indexOf(set)].name!)
    // Where shards were missing from the input, the numbers must go on showing it.
    if (members.length !== count) continue
    const kept = members.filter(({ name }) => name !== null)
    for (const [place, output] of kept.entries()) {
      output.name = output.name!.replace(NUMBERS, (_, index: string, of: string, total: string) =>
        [String(first + place).padStart(index.length, '0'), of, String(kept.length).padStart(total.length, '0')].join(
          '',
        ),
      )
    }
  }
  return result
}
