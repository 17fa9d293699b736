import { apart, openCollection } from '../../../dataset/collection.ts'
import type { OpenOptions, Reader } from '../../../dataset/dataset.ts'
import { openMember } from '../../../dataset/open.ts'
import { inNaturalOrder } from '../../../dataset/shards/names.ts'
import type { Context } from '../../../formats/context.ts'
import type { Location } from '../../../formats/sources/source.ts'
import type { NamedDataset } from '../kept-rows.ts'
import { findRobots, isRobotMetadata, type RobotFolder } from '../lerobot/robot.ts'

/** Every data set of a collection, open, and its other files. Names start from the folder that is converted. */
export interface OpenFolder {
  members: NamedDataset[]
  sideFiles: Location[]
  robots: RobotFolder[]
  close(): Promise<void>
}

/** With `takesApart`, shards that differ are opened all the same, for rules that may bring them together. */
export async function openFolder(
  locations: Location[],
  options: OpenOptions,
  host: Reader,
  context: Context,
  takesApart = false,
): Promise<OpenFolder> {
  const members: NamedDataset[] = []
  const close = async (): Promise<void> => {
    for (const { dataset } of members) await dataset.close()
  }
  try {
    const collection = await openCollection(locations, host, context)
    const robots = await findRobots(locations, host, context)
    const others = new Set(collection.sideFiles)
    for (const member of takesApart ? collection.members.flatMap(apart) : collection.members) {
      if (isRobotMetadata(member.shards[0].name, robots)) for (const shard of member.shards) others.add(shard)
      else members.push({ ...member, dataset: await openMember(member, options, host, context) })
    }
    return { members, sideFiles: inNaturalOrder([...others]), robots, close }
  } catch (error) {
    await close()
    throw error
  }
}
