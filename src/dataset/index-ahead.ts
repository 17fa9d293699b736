import { CONTAINERS } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import type { Dataset } from './dataset.ts'
import { columnIn } from './rows.ts'

/** A smaller row group is searched in less time than a person notices. */
const LARGE_GROUP_BYTES = 32 * 2 ** 20
const LARGE_ROW_BYTES = 8 * 2 ** 20

/**
 * Finds the last row of each large Parquet row group in the first shard. The reader keeps the places of the pages that it
 * passes, so a later jump needs no search. A remote file is left alone, since each page would be a request.
 */
export async function indexAhead({ info, shards: [shard] }: Dataset, name: string, context: Context): Promise<void> {
  if (!CONTAINERS[info.format].paged || shard.location.kind === 'url') return
  const column = columnIn(await shard.open(context), name, shard.location.name)
  for (let start = 0; start < shard.rows;) {
    const { end, bytesPerRow } = await column.weigh(start, context)
    if ((end - start) * bytesPerRow > LARGE_GROUP_BYTES && bytesPerRow < LARGE_ROW_BYTES)
      await column.read(end - 1, end, context)
    start = end
  }
}
