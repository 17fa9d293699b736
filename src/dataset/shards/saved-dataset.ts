import { UserError } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { Dataset } from '../dataset.ts'
import { baseOf, folderOf, isMapCache } from './names.ts'
import type { SourcePool } from './source-pool.ts'

const LARGEST_STATE = 2 ** 24

/** The files that a `save_to_disk` folder's state.json lists; null for any other file of that name. */
async function listedFiles(state: Location, pool: SourcePool, context: Context): Promise<string[] | null> {
  const source = await pool.open(state, context)
  const text = new TextDecoder().decode(await source.read(0, Math.min(source.length, LARGEST_STATE), context))
  try {
    return JSON.parse(text)._data_files.map(({ filename }: { filename: string }) => folderOf(state.name) + filename)
  } catch {
    return null
  }
}

/** Leaves out the Arrow files that Hugging Face `datasets` would not load: caches, and shards of an earlier save. */
export async function withoutLeftovers(locations: Location[], pool: SourcePool, context: Context): Promise<Location[]> {
  const names = new Set(locations.map(({ name }) => name))
  const saved = new Map<string, Set<string>>()
  for (const state of locations.filter(({ name }) => baseOf(name) === 'state.json')) {
    const listed = await listedFiles(state, pool, context)
    if (!listed?.some((name) => names.has(name))) continue
    const missing = listed.find((name) => !names.has(name))
    if (missing) throw new UserError(`${state.name} lists the shard ${baseOf(missing)}, which is missing`)
    saved.set(folderOf(state.name), new Set(listed))
  }
  const withData = new Set([...names].filter((name) => name.endsWith('.arrow') && !isMapCache(name)).map(folderOf))
  return locations.filter(({ name }) => {
    if (!name.endsWith('.arrow')) return true
    return saved.get(folderOf(name))?.has(name) ?? !(isMapCache(name) && withData.has(folderOf(name)))
  })
}

/** A `save_to_disk` folder's state.json lists Arrow streams, so it is false of shards in any other container. */
export function staleSideFiles({ info, sideFiles }: Dataset, target: Target): Location[] {
  const leavesStreams = info.format === 'arrows' && target !== 'arrows'
  return leavesStreams ? sideFiles.filter(({ name }) => baseOf(name) === 'state.json') : []
}
