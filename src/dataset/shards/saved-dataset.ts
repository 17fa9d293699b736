import type { Location } from '../../formats/sources/source.ts'
import type { Declaration, Place, ReadText } from './declaration.ts'
import { baseOf, folderOf, isMapCache } from './names.ts'

/** The names that each file called `base` lists, by its folder. Any other file of that name is passed over. */
async function listings(
  files: Location[],
  base: string,
  read: ReadText,
  namesIn: (json: Record<string, never[]>) => unknown[],
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>()
  for (const file of files.filter(({ name }) => baseOf(name) === base)) {
    const text = await read(file)
    try {
      found.set(folderOf(file.name), namesIn(JSON.parse(text ?? '')).map(String))
    } catch {
      continue
    }
  }
  return found
}

/** `save_to_disk` folders, without the Arrow files that `datasets` would not load: caches, and shards of an earlier save. */
export async function savedDatasets(files: Location[], read: ReadText): Promise<Declaration> {
  const names = new Set(files.map(({ name }) => name))
  const states = await listings(files, 'state.json', read, (json) => json._data_files.map(({ filename }) => filename))
  const dicts = await listings(files, 'dataset_dict.json', read, (json) => json.splits)
  for (const [folder, listed] of states) if (!listed.some((name) => names.has(folder + name))) states.delete(folder)

  const places = new Map<string, Place>()
  for (const [folder, listed] of states) {
    const name = folder.slice(0, -1)
    const parent = folderOf(name)
    const splits = dicts.get(parent) ?? []
    const missing = listed.find((shard) => !names.has(folder + shard))
    const place = {
      key: folder,
      name: name || undefined,
      split: splits.find((split) => split === baseOf(name)),
      isWhole: true,
      error: missing && `${folder}state.json lists the shard ${missing}, which is missing`,
      warnings: splits
        .filter((split) => !states.has(`${parent}${split}/`))
        .map((split) => `${parent}dataset_dict.json lists the split "${split}", which is missing.`),
    }
    for (const shard of listed) places.set(folder + shard, place)
  }

  const arrows = files.filter(({ name }) => name.endsWith('.arrow'))
  const withData = new Set(arrows.filter(({ name }) => !isMapCache(name)).map(({ name }) => folderOf(name)))
  const isDeclared = ({ name }: Location): boolean =>
    states.has(folderOf(name)) || (isMapCache(name) && withData.has(folderOf(name)))
  return new Map(arrows.filter(isDeclared).map((file) => [file, places.get(file.name) ?? null]))
}
