import { pathTest } from '../../core/text/glob.ts'
import { isRecord } from '../../formats/encodings/json.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Declaration, Place, ReadText } from './declaration.ts'
import { baseOf, folderOf, isPlainlyNotData, splitsOf } from './names.ts'

// The `configs` in a README's front matter, as utils/metadata.py and data_files.py of `datasets` read them.

const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---/s

interface Split {
  place: Place
  files: Location[]
}

async function configsIn(text: string | null): Promise<Record<string, unknown>[]> {
  const yaml = FRONT_MATTER.exec(text ?? '')?.[1]
  if (!yaml?.includes('configs')) return []
  const { parse } = await import('yaml')
  try {
    // Without types, a config called 2020.10 keeps its name.
    return parse(yaml, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' }).configs.filter(isRecord)
  } catch {
    // A card that `datasets` cannot read declares nothing.
    return []
  }
}

/** `data_files` is paths, a list of splits with theirs, or a map from split to paths. Bare paths are `train`. */
function pathsBySplit(files: unknown): [split: string, paths: unknown][] {
  if (isRecord(files)) return Object.entries(files)
  if (Array.isArray(files) && files.every(isRecord)) return files.map(({ split, path }) => [String(split), path])
  return [['train', files]]
}

function splitsIn(card: Location, entry: Record<string, unknown>, files: Location[]): Split[] {
  const { config_name: name, data_dir: folder, data_files: listed } = entry
  const config = typeof name === 'string' ? name : 'default'
  const relative = ({ name }: Location): string => name.slice(folderOf(card.name).length)
  const matching = (path: string): Location[] => {
    const test = pathTest(typeof folder === 'string' ? `${folder}/${path}` : path)
    return files.filter((file) => test(relative(file)))
  }
  const placeOf = (split: string): Place => ({ key: JSON.stringify([card.name, config, split]), config, split })
  if (!listed) {
    const all = matching('**')
    const splitOf = (file: Location): string => splitsOf(relative(file)) || 'train'
    return Array.from(new Set(all.map(splitOf)), (split) => ({
      place: placeOf(split),
      files: all.filter((file) => splitOf(file) === split),
    }))
  }
  return pathsBySplit(listed).map(([split, value]) => {
    const paths = [value].flat().map(String)
    const found = paths.map(matching)
    const warnings = paths
      .filter((_, index) => found[index].length === 0)
      .map((path) => `${card.name} lists ${path} in the split "${split}", but no such file is here.`)
    return { place: { ...placeOf(split), warnings }, files: [...new Set(found.flat())] }
  })
}

/**
 * Configs may share files, but a file is in one data set, so that it is checked and exported once. A config that only
 * unites others gives way to them, and one that is a sample of another gives way to that.
 */
export async function cardSplits(files: Location[], read: ReadText): Promise<Declaration> {
  const splits: Split[] = []
  for (const card of files.filter(({ name }) => baseOf(name) === 'README.md')) {
    const below = files.filter(({ name }) => name.startsWith(folderOf(card.name)) && !isPlainlyNotData(name))
    for (const entry of await configsIn(await read(card))) splits.push(...splitsIn(card, entry, below))
  }
  splits.sort((a, b) => b.files.length - a.files.length)
  const smallest = new Map(splits.flatMap((split) => split.files.map((file) => [file, split.files.length])))
  const declared: Declaration = new Map()
  for (const { place, files: own } of splits) {
    const isUnion = own.every((file) => smallest.get(file)! < own.length)
    if (!isUnion && !own.some((file) => declared.has(file))) for (const file of own) declared.set(file, place)
  }
  return declared
}
