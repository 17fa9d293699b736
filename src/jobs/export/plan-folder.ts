import { UserError } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Changes } from '../../formats/sidecars/change.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Dataset, DatasetInfo, OpenOptions } from '../../dataset/dataset.ts'
import type { Host } from '../pool/executor.ts'
import { openCollection } from '../../dataset/collection.ts'
import { openMember } from '../../dataset/open.ts'
import { isPlainlyNotData } from '../../dataset/shards/names.ts'
import { staleSideFiles } from '../../dataset/shards/saved-dataset.ts'
import { changesOf, type FolderFile, shardFiles, sideFile } from './folder.ts'
import { type ExportPlan, planExport } from './plan.ts'
import type { ExportRequest } from './request.ts'

/** What to do with a data set whose columns are not known yet. */
export interface Conversion {
  requestFor(this: void, info: DatasetInfo): ExportRequest
  appliesTo(this: void, info: DatasetInfo): boolean
}

export interface FolderPlan {
  datasets: Dataset[]
  /** One for each of `datasets`. */
  plans: ExportPlan[]
  files: FolderFile[]
  warnings: string[]
  close(): Promise<void>
}

/** Every data set in a folder, such as the splits of one, under the same request. */
export async function planFolder(
  locations: Location[],
  options: OpenOptions,
  { requestFor, appliesTo }: Conversion,
  host: Host,
  context: Context,
): Promise<FolderPlan> {
  const opened: Dataset[] = []
  const close = async (): Promise<void> => {
    for (const dataset of opened) await dataset.close()
  }
  const folder: FolderPlan = { datasets: [], plans: [], files: [], warnings: [], close }
  const sides = new Map<Location, Changes | null>(
    locations.filter(({ name }) => isPlainlyNotData(name)).map((location) => [location, null]),
  )
  try {
    const { members: groups } = await openCollection(locations, host, context)
    for (const member of groups) opened.push(await openMember(member, options, host, context))
    const applies = opened.map(({ info }) => appliesTo(info))
    for (const [index, { name, shards, sideFiles }] of groups.entries()) {
      const dataset = opened[index]
      let changes: Changes | null = null
      let stale: Location[] = []
      // Where it applies to none, the request's own error says why.
      if (applies[index] || !applies.includes(true)) {
        const request = { ...requestFor(dataset.info), folder: true }
        const plan = await planExport(dataset, request, context)
        changes = await changesOf(dataset, plan, context)
        stale = staleSideFiles(dataset, request.target)
        folder.datasets.push(dataset)
        folder.plans.push(plan)
        for (const file of shardFiles(dataset, request, plan, host.executor)) folder.files.push(file)
      } else {
        folder.warnings.push(`${name} lacks the column, so it is copied unchanged.`)
        for (const shard of shards) sides.set(shard, null)
      }
      for (const location of sideFiles) sides.set(location, changes ?? sides.get(location) ?? null)
      for (const location of stale) sides.delete(location)
    }
    for (const [location, changes] of sides) folder.files.push(sideFile(location, changes, host.openSource))
    const names = new Set<string>()
    const twice = folder.files.find(({ name }) => names.size === names.add(name).size)
    if (twice) throw new UserError(`Two files would both be written as ${twice.name}`)
    return folder
  } catch (error) {
    await close()
    throw error
  }
}
