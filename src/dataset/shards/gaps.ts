import { formatCount } from '../../core/text/format.ts'
import { numberedSet, shardNumber } from './names.ts'

const LISTED_NUMBERS = 5

/** Says of each set such as train-00000-of-00003 how many of its shards are missing. */
export function gapsAmong(names: string[]): string[] {
  const sets = new Map<string, { count: number; present: Set<number> }>()
  for (const name of names) {
    const set = numberedSet(name)
    if (!set) continue
    const { index, count } = shardNumber(name)
    if (!sets.has(set)) sets.set(set, { count, present: new Set() })
    sets.get(set)!.present.add(index)
  }
  return [...sets]
    .filter(([, { count, present }]) => present.size < count)
    .map(([set, { count, present }]) => {
      const missing = count - present.size
      // Data sets count from 0 and models from 1, so only a shard at either end tells which are missing.
      const first = present.has(0) ? 0 : present.has(count) ? 1 : null
      const numbers: number[] = []
      for (let index = first ?? 0; first !== null && numbers.length < Math.min(missing, LISTED_NUMBERS); index++)
        if (!present.has(index)) numbers.push(index)
      const which = numbers.length > 0 ? ` (number ${numbers.join(', ')}${missing > numbers.length ? ', …' : ''})` : ''
      return `${formatCount(missing)} of the ${formatCount(count)} shards ${set} ${missing === 1 ? 'is' : 'are'} missing${which}, so the data set is incomplete.`
    })
}
