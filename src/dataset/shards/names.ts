import { unescaped } from '../../core/text/escapes.ts'

// What the names of files say about how they belong together. Paths are joined by "/".

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1)
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** The deepest folder that holds all the files. */
export function commonFolder(files: { name: string }[]): string {
  let folder = folderOf(files.at(0)?.name ?? '')
  while (!files.every(({ name }) => name.startsWith(folder))) folder = folderOf(folder.slice(0, -1))
  return folder
}

/** part-2 comes before part-10. Unlike a collator's, this order is the same in every locale. */
export function inNaturalOrder<T extends { name: string }>(files: readonly T[]): T[] {
  const keyed = files.map((file) => ({
    file,
    key: `${file.name.replace(/\d+/g, (digits) => digits.padStart(24, '0')).toLowerCase()}\0${file.name}`,
  }))
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ file }) => file)
}

/** Version control, caches, and the checksums and summaries that Spark and Dask derive from the data files. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.[^/.][^/]*|__MACOSX|_temporary)\/|(^|\/)(\._[^/]*|\.DS_Store|\.[^/]*\.crc|_(common_)?metadata)$/.test(
    path,
  )
}

/** Spares opening every picture and note in a folder. Any other name is judged by its content. */
export function isPlainlyNotData(path: string): boolean {
  return /\.(jsonl?|md|txt|[ct]sv|ya?ml|py|ipynb|log|lock|html|pdf|png|jpe?g|gif|webp|tiff?|wav|flac|mp[34])$/i.test(
    path,
  )
}

/** What `datasets` leaves behind from `map` and `filter`. */
export function isMapCache(path: string): boolean {
  return /^cache-[0-9a-f]+(_\d+_of_\d+)?\.arrow$/.test(baseOf(path))
}

/** Early uploads had a hash after the count. */
const NUMBERED = /^(.*\D|)(\d+)([-_]of[-_])(\d+)(?:-[0-9a-f]{8,})?(\.[^/]*)?$/

/** "data/train-*-of-00012.parquet" for any shard of such a set, else null. */
export function numberedSet(path: string): string | null {
  const match = NUMBERED.exec(path)
  return match && `${match[1]}*${match[3]}${match[4]}${match[5] ?? ''}`
}

/** Of a shard in a numbered set. */
export function shardNumber(path: string): { index: number; count: number } {
  const match = NUMBERED.exec(path)!
  return { index: Number(match[2]), count: Number(match[4]) }
}

const SPLIT_WORDS = 'train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval'

/** "val", "seg_train" and "train2017", but not "bullet train". */
export function isSplitName(folder: string): boolean {
  return new RegExp(`^(\\w+[-_])?(${SPLIT_WORDS})(\\d*|[-_]\\w+)$`, 'i').test(folder)
}

/** The words of a path that name a split. split=test does, but not label=test. */
export function splitsOf(path: string): string {
  const telling = path.toLowerCase().replace(/(?<=^|\/)(?![^/=]*(split|set|fold|part|phase|stage))[^/=]+=[^/]*\//g, '')
  const words = telling.match(new RegExp(`(?<![a-z])(${SPLIT_WORDS})(?![a-z])`, 'g'))
  return [...new Set(words)].join()
}

/** The same for names that differ only in counters and random identifiers. */
export function familyOf(path: string): string {
  return baseOf(path).replace(/[0-9a-f-]{8,}|\d+/gi, '*')
}

/** "data/train-*.parquet": what the paths share at either end. */
export function patternOf(paths: string[]): string {
  let [prefix, suffix] = [paths[0], paths[0]]
  for (const path of paths) {
    while (!path.startsWith(prefix)) prefix = prefix.slice(0, -1)
    while (!path.endsWith(suffix)) suffix = suffix.slice(1)
  }
  return `${prefix.replace(/\d+$/, '')}*${/\.[^./]*$/.exec(suffix)?.[0] ?? ''}`
}

export function isPartition(folder: string): boolean {
  return folder.indexOf('=') > 0
}

/** The keys and values of Hive's `key=value` folders in a path. */
export function partitionsOf(path: string): Map<string, string | null> {
  const folders = folderOf(path).split('/').filter(isPartition)
  return new Map(
    folders.map((folder) => {
      const at = folder.indexOf('=')
      const value = unescaped(folder.slice(at + 1))
      return [unescaped(folder.slice(0, at)), value === '__HIVE_DEFAULT_PARTITION__' ? null : value]
    }),
  )
}
