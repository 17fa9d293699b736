import { type Collection, type Member, openCollection } from '../../dataset/collection.ts'
import type { DatasetInfo, OpenOptions } from '../../dataset/dataset.ts'
import { likeliestPicture } from '../../dataset/likeliest.ts'
import { openMember } from '../../dataset/open.ts'
import { stampOf } from '../../dataset/stamp.ts'
import type { Context } from '../../formats/context.ts'
import { setHubToken } from '../../formats/sources/hub/access.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import { isFaultOfFile, type Location, type OpenSource } from '../../formats/sources/source.ts'
import { type TableField, tableFields } from '../../jobs/table/fields.ts'
import { closeDataset, host, keepDataset, type OfDataset } from '../datasets.ts'

export interface Opened {
  info: DatasetInfo
  /** The row table's columns. */
  fields: TableField[]
  /** The tensor column to show first. */
  firstColumn: string | null
}

/** Loads the two commonest readers before a file is chosen. */
export async function warm(_request: object): Promise<void> {
  await Promise.all([import('../../formats/parquet/open.ts'), import('../../formats/ipc/open.ts')])
}

/** Only this worker holds it, and nothing gives it back. An empty one forgets it. */
export async function setToken({ token }: { token: string }): Promise<void> {
  setHubToken(token)
}

export async function listAddress({ address }: { address: string }, context: Context): Promise<Location[]> {
  return (await import('../../formats/sources/list.ts')).listAddress(address, context)
}

export async function collect(
  { locations }: { locations: Location[] },
  context: Context,
): Promise<{ collection: Collection; stamp: string }> {
  const [collection, stamp] = await Promise.all([
    openCollection(locations, host, context, { byName: true }),
    stampOf(locations, context),
  ])
  return { collection, stamp }
}

/** An error named UnreadableBytesError means that the file has bytes, which can be opened raw. */
export async function open(
  { dataset: id, member, options }: OfDataset & { member: Member; options: OpenOptions },
  context: Context,
): Promise<Opened> {
  let hasBytes = false
  const openSource: OpenSource = async (location, opening) => {
    const source = await openWebSource(location, opening)
    hasBytes ||= source.length > 0
    return source
  }
  const dataset = await openMember(member, options, { openSource }, context).catch((error: unknown) => {
    if (hasBytes && isFaultOfFile(error)) error.name = 'UnreadableBytesError'
    throw error
  })
  keepDataset(id, dataset)
  try {
    const [fields, first] = await Promise.all([tableFields(dataset, context), likeliestPicture(dataset, context)])
    context.signal?.throwIfAborted()
    return { info: dataset.info, fields, firstColumn: first?.name ?? null }
  } catch (error) {
    await closeDataset(id)
    throw error
  }
}

export function close({ dataset }: OfDataset): Promise<void> {
  return closeDataset(dataset)
}
