import { LRUCache } from 'lru-cache'
import type { Context } from '../formats/context.ts'
import { findColumns } from '../formats/encodings/find-columns.ts'
import { hasChanged } from '../formats/sources/source.ts'
import type { OpenFile, ShardFile } from './dataset.ts'
import { openTableAt } from './shards/open-table.ts'
import { withPartitions } from './shards/partitions.ts'
import type { SourcePool } from './shards/source-pool.ts'
import { widenedTable } from './shards/widen.ts'

async function openShard(shard: ShardFile, pool: SourcePool, context: Context): Promise<OpenFile> {
  const { location, widenTo } = shard
  // Asked first, since a file that is being rewritten may not open at all.
  if (!location.bundle && (await pool.open(location, context)).version !== shard.version)
    throw hasChanged(location.name)
  let { table } = await openTableAt(location, shard.options, pool, context)
  if (table.rows !== shard.rows) throw hasChanged(location.name)
  if (widenTo)
    table = widenedTable(table, (await import('../formats/ipc/schema-message.ts')).decodeSchemaMessage(widenTo))
  table = withPartitions(table, shard.partitions)
  return { table, ...(await findColumns(table, context)) }
}

export type OpenShard = (file: ShardFile, context: Context) => Promise<OpenFile>

/** Opens shards, and keeps the last few of them with their footers, indexes and last pages. */
export function shardOpener(pool: SourcePool, kept: number, opened: [id: number, file: OpenFile][] = []): OpenShard {
  const files = new LRUCache<number, OpenFile>({ max: kept })
  for (const [id, file] of opened) files.set(id, file)
  return async (shard, context) => {
    const { id } = shard
    if (files.has(id)) return files.get(id)!
    const file = await openShard(shard, pool, context)
    // Of callers that opened it at the same time, all go on with one file and its caches.
    if (!files.has(id)) files.set(id, file)
    return files.get(id)!
  }
}
