import { containerOfName } from '../../formats/containers.ts'
import type { Location } from '../../formats/sources/source.ts'
import { cardSplits } from './card.ts'
import type { Declaration, Declarer, Place, ReadText } from './declaration.ts'
import { commonFolder, folderOf, isPartition, numberedSet, splitsOf } from './names.ts'
import { savedDatasets } from './saved-dataset.ts'
import { deltaTables, refusedTables } from './table-logs.ts'

/** The first that speaks of a file decides. */
const DECLARERS: Declarer[] = [deltaTables, refusedTables, savedDatasets, cardSplits]

/** `push_to_hub` names a split's shards after it, whatever it is called. */
const HUB_SHARD = /(?:^|\/)data\/([^/]+)-\d{5}-of-\d{5}[^/]*$/

/** The folders above the name of the split: "en" for en/train/0.parquet. Partitions and the hub's `data` are none. */
function configOf(path: string, split: string): string {
  const parts = path.split('/')
  const named = parts.findIndex((part) => splitsOf(`${part}/`).split(',').includes(split.split(',').at(-1)!))
  const above = parts.slice(0, named < 0 ? -1 : named).filter((part) => !isPartition(part))
  if (named < 0 && above.at(-1) === split) above.pop()
  return above.join('/').replace(/(^|\/)data$/, '')
}

/** `root` is the folder of all the files, which the page's names hold and the command line's do not. */
function placeOf({ name }: Location, root: string, declared?: Place): Place {
  const path = name.slice(root.length)
  const words = splitsOf(path)
  const split = declared?.split ?? HUB_SHARD.exec(name)?.[1] ?? (words || undefined)
  const config = declared?.config ?? ((split && configOf(path, split)) || undefined)
  const set = numberedSet(name)
  // images/1.npy and masks/1.npy are alike, but the folders of a partitioned table are one data set.
  const key = set ?? JSON.stringify([config, words, containerOfName(name)?.arrays && folderOf(name)])
  return { key, isWhole: set !== null, ...declared, config, split }
}

/** Where each file belongs, by what side files say or else by its name. Files that are no longer data are left out. */
export async function placesOf(files: Location[], read: ReadText): Promise<Map<Location, Place>> {
  const declared: Declaration = new Map()
  for (const declarer of DECLARERS) {
    const rest = files.filter((file) => !declared.has(file))
    for (const [file, place] of await declarer(rest, read)) declared.set(file, place)
  }
  const root = commonFolder(files)
  const kept = files.filter((file) => declared.get(file) !== null)
  return new Map(kept.map((file) => [file, placeOf(file, root, declared.get(file) ?? undefined)]))
}
