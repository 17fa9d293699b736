import { type Document, isMap, isSeq, parseDocument, type YAMLMap } from 'yaml'
import type { Changes, ColumnChange, Json } from './change.ts'
import { featureOf } from './features.ts'

const FRONT_MATTER = /^(\s*---\r?\n)(.*?\r?\n)(?=---)/s

/** `load_dataset` casts the files to the features in a README's front matter, so a stale one undoes the export. */
export function updatedCard(text: string, { columns }: Changes): string {
  return text.replace(FRONT_MATTER, (whole, opening: string, yaml: string) => {
    const card = parseDocument(yaml)
    const infos = card.errors.length === 0 ? card.get('dataset_info') : undefined
    if (!infos) return whole
    for (const info of isSeq(infos) ? infos.items : [infos]) {
      if (isMap(info)) for (const change of columns) updateFeature(card, info, change)
    }
    return opening + card.toString({ indentSeq: false, lineWidth: 0 })
  })
}

function updateFeature(card: Document, info: YAMLMap, { names, written }: ColumnChange): void {
  let fields = info.get('features')
  for (const [depth, name] of names.entries()) {
    if (!isSeq(fields)) return
    const index = fields.items.findIndex((field) => isMap(field) && String(field.get('name')) === name)
    if (index < 0) return
    const feature = featureOf(written)
    const old = fields.items[index] as YAMLMap
    if (depth < names.length - 1) {
      fields = old.get('struct') ?? old.get('list') ?? old.get('large_list')
      // Without features `datasets` goes by the files.
      if (!isSeq(fields)) info.delete('features')
    } else if (!written) fields.delete(index)
    // A list that lacks a column would make `datasets` fail for the wrong reason.
    else if (!feature) info.delete('features')
    else if (feature._type !== 'Image' || !old.hasIn(['dtype', 'image']))
      fields.set(index, card.createNode({ name, ...cardForm(feature) }))
  }
}

/** As `Features._to_yaml_list` in `datasets` spells a feature. */
function cardForm({ _type, feature, shape, dtype }: Json): Json {
  if (_type === 'Sequence') return { sequence: cardForm(feature as Json) }
  if (_type === 'Value') return { dtype }
  if (_type === 'Image') return { dtype: 'image' }
  return { dtype: { [`array${(shape as unknown[]).length}_d`]: { shape, dtype } } }
}
