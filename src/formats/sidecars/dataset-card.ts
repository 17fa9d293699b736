import { type Document, isMap, isSeq, parseDocument, visit, type YAMLMap, type Node, isAlias } from 'yaml'
import { configOf, followNames, itemsOf, type Listing, listingsOf } from './card-files.ts'
import { type ColumnChange, isObject, type Json, type ShardChange } from './change.ts'
import { shardsOfConfig } from './dataset-info.ts'
import { featureOf, sharedChanges } from './features.ts'
import { BYTE_COUNTS, losesRows, rowsOf, shardsNamed, unlikeSplitsWarning } from './splits.ts'

const FRONT_MATTER = /^(\s*---\r?\n)(.*?\r?\n)(?=---)/s

/**
 * `load_dataset` finds the files by a README's front matter, casts them to its features and checks its row counts, so a
 * stale one undoes the export or stops it from loading.
 */
export function updatedCard(text: string, shards: ShardChange[], warn: (warning: string) => void): string {
  return text.replace(FRONT_MATTER, (whole, opening: string, yaml: string) => {
    // PyYAML lets a later key replace an earlier one.
    const card = parseDocument(yaml, { uniqueKeys: false })
    if (card.errors.length > 0 || !isMap(card.contents)) return whole
    expandAliases(card)
    const print = (): string => card.toString({ indentSeq: false, lineWidth: 0 })
    const before = print()

    const listings = listingsOf(card, shards)
    const infos = itemsOf(card.get('dataset_info')).filter((info) => isMap(info))
    for (const info of infos) {
      const config = configOf(info)
      const listed = listings.filter((listing) => listing.config === config)
      const own = listed.length > 0 ? shardsIn(listed) : shardsOfConfig(config, infos.map(configOf), shards)
      const changes = sharedChanges(own)
      if (!changes) warn(unlikeSplitsWarning(`the config "${config}"`))
      // Without features `datasets` goes by the files.
      if (!changes || changes.index) info.delete('features')
      else for (const change of changes.columns) updateFeature(card, info, change)
      if (losesRows(own)) updateSplits(info, own, listed)
    }
    for (const listing of listings) followNames(card, listing)
    return print() === before ? whole : opening + print()
  })
}

/** Configs that share their features through an anchor may no longer have the same. */
function expandAliases(card: Document): void {
  visit(card, {
    Node: (_, node) =>
      isAlias(node) ? card.createNode((node as Node).toJS(card), { aliasDuplicateObjects: false }) : undefined,
  })
}

function shardsIn(listings: Listing[]): ShardChange[] {
  return [...new Set(listings.flatMap(({ shards }) => shards))]
}

function updateSplits(info: YAMLMap, shards: ShardChange[], listings: Listing[]): void {
  for (const key of BYTE_COUNTS) info.delete(key)
  const splits = itemsOf(info.get('splits')).filter((split) => isMap(split))
  for (const split of splits) {
    const name = String(split.get('name'))
    const listed = listings.filter((listing) => listing.split === name)
    const own = listed.length > 0 ? shardsIn(listed) : shardsNamed(name, shards, splits.length === 1)
    if (own.length > 0 && !losesRows(own)) continue
    // With no sizes `datasets` checks none, which is better than a wrong one.
    if (own.length === 0 || rowsOf(own, 'rowsBefore') !== split.get('num_examples')) return void info.delete('splits')
    split.set('num_examples', rowsOf(own))
    split.delete('num_bytes')
  }
}

function updateFeature(card: Document, info: YAMLMap, { names, written, isNew }: ColumnChange): void {
  if (isNew) return void info.delete('features')
  let fields = info.get('features')
  for (const [depth, name] of names.entries()) {
    if (!isSeq(fields)) return
    const index = fields.items.findIndex((field) => isMap(field) && String(field.get('name')) === name)
    if (index < 0) return
    const old = fields.items[index] as YAMLMap
    const feature = featureOf(written, imageOptions(old.toJS(card)))
    if (depth < names.length - 1) {
      fields = old.get('struct') ?? old.get('list') ?? old.get('large_list')
      if (!isSeq(fields)) info.delete('features')
    } else if (!written) fields.delete(index)
    // A list that lacks a column would make `datasets` fail for the wrong reason.
    else if (!feature) info.delete('features')
    else fields.set(index, card.createNode({ name, ...cardForm(feature) }))
  }
}

function imageOptions(field: unknown): Json | undefined {
  if (!isObject(field)) return undefined
  return isObject(field.image)
    ? field.image
    : imageOptions(field.dtype ?? field.list ?? field.large_list ?? field.sequence)
}

/** As `Features._to_yaml_list` in `datasets` spells a feature. */
function cardForm({ _type, ...options }: Json): Json {
  const { feature, shape, dtype } = options
  if (_type === 'Sequence') return { sequence: cardForm(feature as Json) }
  if (_type === 'Value') return { dtype }
  if (_type === 'Image') return { dtype: Object.keys(options).length > 0 ? { image: options } : 'image' }
  return { dtype: { [`array${(shape as unknown[]).length}_d`]: { shape, dtype } } }
}
