import type { ShardChange } from './change.ts'

/** The other words that `datasets` takes for a split's name in a path (data_files.py, SPLIT_KEYWORDS). */
const KEYWORDS = new Map([
  ['train', ['training']],
  ['validation', ['valid', 'dev', 'val']],
  ['test', ['testing', 'eval', 'evaluation']],
])

/** Sizes that a changed number of rows makes false, and that no loader needs. */
export const BYTE_COUNTS = ['download_size', 'dataset_size', 'size_in_bytes', 'download_checksums']

export function losesRows(shards: ShardChange[]): boolean {
  return shards.some(({ rows, rowsBefore }) => rows !== rowsBefore)
}

export function rowsOf(shards: ShardChange[], key: 'rows' | 'rowsBefore' = 'rows'): number {
  return shards.reduce((sum, shard) => sum + shard[key], 0)
}

/** The files of a split that no pattern lists: those that its name is a word of, or all where it is the only split. */
export function shardsNamed(split: string, shards: ShardChange[], isOnly: boolean): ShardChange[] {
  const words = [split, ...(KEYWORDS.get(split) ?? [])].map((word) => word.replace(/\W/g, '\\$&'))
  const pattern = new RegExp(`(^|[-._ \\d/])(${words.join('|')})[-._ \\d/]`)
  const named = shards.filter(({ name }) => pattern.test(name))
  return named.length === 0 && isOnly ? shards : named
}

export function unlikeSplitsWarning(config: string): string {
  return `The splits of ${config} end up with different features, so Hugging Face datasets cannot load them together. Give them the same edits and type.`
}
