import type { Member } from './collection.ts'

// Apart from the collection, so that the page's main thread loads no reader with it.

/** Just one shard of a data set, which opens even if another is damaged. */
export function shardOf(member: Member, index: number): Member {
  const shard = member.shards[index]
  return { ...member, name: shard.name, shards: [shard], size: null, error: null, warnings: [] }
}
