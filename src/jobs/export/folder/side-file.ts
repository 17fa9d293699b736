import type { Context } from '../../../formats/context.ts'
import type { ShardChange } from '../../../formats/sidecars/change.ts'
import type { Location, OpenSource } from '../../../formats/sources/source.ts'

/** A side file, with what becomes of the data sets in the folder that it describes. */
export interface Side {
  location: Location
  folder: string
  shards: ShardChange[]
  openSource: OpenSource
  warn(this: void, warning: string): void
}

export async function readWhole(location: Location, openSource: OpenSource, context: Context): Promise<Uint8Array> {
  const source = await openSource(location, context)
  try {
    return await source.read(0, source.length, context)
  } finally {
    await source.close?.()
  }
}

export async function readText(location: Location, openSource: OpenSource, context: Context): Promise<string> {
  return new TextDecoder().decode(await readWhole(location, openSource, context))
}
