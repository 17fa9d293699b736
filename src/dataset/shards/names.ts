// What the names of files say about how they belong together. Paths are joined by "/".

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1)
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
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
  return /(^|\/)_delta_log\/|\.(jsonl?|md|txt|[ct]sv|ya?ml|py|ipynb|log|lock|html|pdf|png|jpe?g|gif|webp|tiff?|wav|flac|mp[34])$/i.test(
    path,
  )
}

/** What `datasets` leaves behind from `map` and `filter`. */
export function isMapCache(path: string): boolean {
  return /^cache-[0-9a-f]+(_\d+_of_\d+)?\.arrow$/.test(baseOf(path))
}

/** "data/train-*-of-00012.parquet" for any shard of such a set, else null. Early uploads had a hash after the count. */
export function numberedSet(path: string): string | null {
  const match = /^(.*\D|)\d+([-_]of[-_]\d+)(?:-[0-9a-f]{8,})?(\.[^/]*)?$/.exec(path)
  return match && `${match[1]}*${match[2]}${match[3] ?? ''}`
}

/** The words of a path that name a split. */
export function splitsOf(path: string): string {
  const words = path.toLowerCase().match(/(?<![a-z])(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval)(?![a-z])/g)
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

/** The keys of the `key=value` folders in a path. */
export function partitionKeys(name: string): string[] {
  return name.match(/(?<=^|\/)[^/=]+(?==[^/]*\/)/g) ?? []
}
