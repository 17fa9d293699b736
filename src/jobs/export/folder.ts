import { UserError } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Changes } from '../../formats/sidecars/change.ts'
import { SIDE_FILE_UPDATES } from '../../formats/sidecars/side-files.ts'
import type { Location, OpenSource } from '../../formats/sources/source.ts'
import { TARGETS, withoutSuffix } from '../../formats/writers/targets.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Executor } from '../pool/executor.ts'
import { folderOf } from '../../dataset/shards/names.ts'
import { staleSideFiles } from '../../dataset/shards/saved-dataset.ts'
import { arrange } from './arrange.ts'
import { BATCH_BYTES } from '../../dataset/batches.ts'
import { type ExportPlan, planExport } from './plan.ts'
import type { ExportRequest } from './request.ts'
import { rowRange } from '../../dataset/selection.ts'
import { type Sink, writeExport, type Written } from './write.ts'

/** One file of an exported folder. */
export interface FolderFile {
  name: string
  source: Location
  isShard: boolean
  write(sink: Sink, context: Context): Promise<Written>
  /** Its share of the work, for progress. */
  rows: number
}

/** The data set with its names relative to the deepest folder that holds all its files and is not one of its partitions. */
export function fromOwnFolder(dataset: Dataset): { folder: string; dataset: Dataset } {
  const locations = [...dataset.shards.map(({ location }) => location), ...dataset.sideFiles]
  let folder = folderOf(locations[0].name.split('=')[0])
  while (!locations.every(({ name }) => name.startsWith(folder))) folder = folderOf(folder.slice(0, -1))
  const moved = (location: Location): Location => ({ ...location, name: location.name.slice(folder.length) })
  const shards = dataset.shards.map((shard) => ({ ...shard, location: moved(shard.location) }))
  return { folder, dataset: { ...dataset, shards, sideFiles: dataset.sideFiles.map(moved) } }
}

export function shardFiles(
  dataset: Dataset,
  request: ExportRequest,
  plan: ExportPlan,
  executor: Executor,
): FolderFile[] {
  if (request.rows) throw new UserError('Some of the rows can be exported to one file, but not to a folder')
  const { target } = request
  return dataset.shards.map((shard) => {
    const { location, firstRow, rows } = shard
    return {
      name: target === dataset.info.format ? location.name : withoutSuffix(location.name) + TARGETS[target].suffixes[0],
      source: location,
      isShard: true,
      rows,
      async write(sink, context) {
        // Each .npy file has a shape of its own.
        const own =
          target === 'npy' &&
          (await planExport(dataset, { ...request, rows: { slice: [firstRow, firstRow + rows, 1] } }, context))
        return writeExport(dataset, own || { ...plan, rows: rowRange(firstRow, rows) }, sink, executor, context, shard)
      },
    }
  })
}

export async function changesOf(dataset: Dataset, { spec }: ExportPlan, context: Context): Promise<Changes> {
  return arrange(await dataset.shards[0].open(context), spec).changes
}

/** The data set's other files that come along. */
export async function sideFilesOf(
  dataset: Dataset,
  plan: ExportPlan,
  openSource: OpenSource,
  context: Context,
): Promise<FolderFile[]> {
  const [changes, stale] = [await changesOf(dataset, plan, context), staleSideFiles(dataset, plan.spec.target)]
  return dataset.sideFiles.filter((side) => !stale.includes(side)).map((side) => sideFile(side, changes, openSource))
}

/** A copy of a file that is not a shard, brought in line where it describes the changed columns. */
export function sideFile(location: Location, changes: Changes | null, openSource: OpenSource): FolderFile {
  const update = changes?.columns.length ? SIDE_FILE_UPDATES.get(location.name.split('/').at(-1)!) : undefined
  return {
    name: location.name,
    source: location,
    isShard: false,
    rows: 0,
    async write(sink, context) {
      const source = await openSource(location, context)
      try {
        if (update && changes) {
          const original = await source.read(0, source.length, context)
          const text = new TextDecoder().decode(original)
          const updated = await update(text, changes)
          const bytes = updated === text ? original : new TextEncoder().encode(updated)
          await sink([bytes])
          return { bytes: bytes.length, warnings: [] }
        }
        for (let at = 0; at < source.length; at += BATCH_BYTES) {
          context.signal?.throwIfAborted()
          await sink([await source.read(at, Math.min(BATCH_BYTES, source.length - at), context)])
        }
        return { bytes: source.length, warnings: [] }
      } finally {
        await source.close?.()
      }
    },
  }
}
