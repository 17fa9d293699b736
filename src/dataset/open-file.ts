import { LRUCache } from 'lru-cache'
import { UserError } from '../core/errors.ts'
import { openTable } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import { findColumns } from '../formats/encodings/find-columns.ts'
import type { ByteSource } from '../formats/sources/source.ts'
import type { OpenFile, OpenOptions, ShardFile } from './dataset.ts'
import type { SourcePool } from './shards/source-pool.ts'

export async function openFile(source: ByteSource, options: OpenOptions, context: Context): Promise<OpenFile> {
  const table = await openTable(source, options, context)
  return { table, ...(await findColumns(table, context)) }
}

export type OpenShard = (file: ShardFile, context: Context) => Promise<OpenFile>

/** Opens shards, and keeps the last few of them with their footers, indexes and last pages. */
export function shardOpener(pool: SourcePool, kept: number, opened: [id: number, file: OpenFile][] = []): OpenShard {
  const files = new LRUCache<number, OpenFile>({ max: kept })
  for (const [id, file] of opened) files.set(id, file)
  return async ({ id, location, options, rows }, context) => {
    if (files.has(id)) return files.get(id)!
    const file = await openFile(await pool.open(location, context), options, context)
    if (file.table.rows !== rows) throw new UserError(`${location.name} has changed since it was opened`)
    // Of callers that opened it at the same time, all go on with one file and its caches.
    if (!files.has(id)) files.set(id, file)
    return files.get(id)!
  }
}
