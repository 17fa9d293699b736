import { editJson, isObject, type Json, type ShardChange } from './change.ts'
import { newFingerprint, sharedChanges, updateInfo } from './features.ts'
import { BYTE_COUNTS, losesRows, rowsOf, shardsNamed } from './splits.ts'

// The JSON files in which Hugging Face `datasets` describes a data set.

/** The text as it was where the edit changes nothing. */
function edited(text: string, edit: (json: Json) => void): string {
  const result = editJson(text, edit, 2)
  return result === null || result === editJson(text, () => {}, 2) ? text : result
}

function updateDescription(info: Json, shards: ShardChange[], folder?: string): void {
  const changes = sharedChanges(shards)
  if (changes && !changes.index) updateInfo(info, changes)
  else delete info.features
  if (!losesRows(shards) || !isObject(info.splits)) return
  for (const key of BYTE_COUNTS) delete info[key]
  const splits = Object.entries(info.splits)
  // `save_to_disk` gives a split a folder of its name, and keeps in it the sizes of the other splits too.
  const isOwnFolder = splits.some(([name]) => name === folder)
  for (const [name, split] of splits) {
    if (!isObject(split) || (isOwnFolder && name !== folder)) continue
    const own = isOwnFolder ? shards : shardsNamed(name, shards, splits.length === 1)
    if (own.length > 0 && !losesRows(own)) continue
    // The size of some earlier state of the data cannot be followed.
    if (own.length === 0 || rowsOf(own, 'rowsBefore') !== split.num_examples) {
      delete info.splits
      return
    }
    split.num_examples = rowsOf(own)
    delete split.num_bytes
    if (split.shard_lengths) split.shard_lengths = own.filter(({ newName }) => newName).map(({ rows }) => rows)
  }
}

/** dataset_info.json, in the folder of this name. */
export function updatedInfo(text: string, shards: ShardChange[], folder: string): string {
  return edited(text, (info) => updateDescription(info, shards, folder))
}

/** dataset_infos.json, which early uploads have in place of a card. A config's files are in a folder of its name. */
export function updatedInfos(text: string, shards: ShardChange[]): string {
  return edited(text, (configs) => {
    for (const [config, info] of Object.entries(configs))
      if (isObject(info)) updateDescription(info, shardsOfConfig(config, Object.keys(configs), shards))
  })
}

/** For a config that lists no files. */
export function shardsOfConfig(config: string, configs: string[], shards: ShardChange[]): ShardChange[] {
  const isIn = (folder: string, { name }: ShardChange): boolean => `/${name}`.includes(`/${folder}/`)
  const own = shards.filter((shard) => isIn(config, shard))
  return own.length > 0 && configs.length > 1
    ? own
    : shards.filter((shard) => !configs.some((other) => other !== config && isIn(other, shard)))
}

/** state.json */
export function updatedState(text: string, shards: ShardChange[]): string {
  const changes = sharedChanges(shards)
  if (!changes?.identity) return text
  return edited(text, (state) => {
    if (typeof state._fingerprint === 'string') state._fingerprint = newFingerprint(state._fingerprint, changes)
    if (Array.isArray(state._data_files) && losesRows(shards))
      state._data_files = shards.flatMap(({ newName }) => (newName ? [{ filename: newName }] : []))
    const dropped = changes.columns.filter(({ written }) => !written).map(({ names }) => names.join('.'))
    if (Array.isArray(state._format_columns))
      state._format_columns = state._format_columns.filter((name) => !dropped.includes(name))
  })
}
