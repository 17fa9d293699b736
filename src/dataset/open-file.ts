import { LRUCache } from 'lru-cache'
import { openTable } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import { findColumns } from '../formats/encodings/find-columns.ts'
import { type ByteSource, hasChanged } from '../formats/sources/source.ts'
import type { OpenFile, OpenOptions, ShardFile } from './dataset.ts'
import { withPartitions } from './shards/partitions.ts'
import type { SourcePool } from './shards/source-pool.ts'
import { widenedTable } from './shards/widen.ts'

export async function openFile(source: ByteSource, options: OpenOptions, context: Context): Promise<OpenFile> {
  const table = await openTable(source, options, context)
  return { table, ...(await findColumns(table, context)) }
}

async function openShard(shard: ShardFile, pool: SourcePool, context: Context): Promise<OpenFile> {
  const { location, widenTo } = shard
  const source = await pool.open(location, context)
  if (source.version !== shard.version) throw hasChanged(location.name)
  let table = await openTable(source, shard.options, context)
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
