import { type Changes, editJson, isObject, type Json } from './change.ts'
import { newFingerprint, updateInfo } from './features.ts'

type Update = (text: string, changes: Changes) => string | Promise<string>

const json =
  (edit: (json: Json, changes: Changes) => void): Update =>
  (text, changes) =>
    editJson(text, (object) => edit(object, changes), 2) ?? text

function updateState(state: Json, changes: Changes): void {
  if (typeof state._fingerprint === 'string') state._fingerprint = newFingerprint(state._fingerprint, changes)
  const dropped = changes.columns.filter(({ written }) => !written).map(({ names }) => names.join('.'))
  if (Array.isArray(state._format_columns))
    state._format_columns = state._format_columns.filter((name) => !dropped.includes(name))
}

/** The files in which Hugging Face `datasets` describes the columns, by name. */
export const SIDE_FILE_UPDATES = new Map<string, Update>([
  ['dataset_info.json', json(updateInfo)],
  [
    'dataset_infos.json',
    json((configs, changes) =>
      Object.values(configs)
        .filter(isObject)
        .forEach((info) => updateInfo(info, changes)),
    ),
  ],
  ['state.json', json(updateState)],
  ['README.md', async (text, changes) => (await import('./dataset-card.ts')).updatedCard(text, changes)],
])
