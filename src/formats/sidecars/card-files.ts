import { type Document, isMap, isPair, isScalar, isSeq, type Scalar, visit, type YAMLMap } from 'yaml'
import { literalPattern } from '../../core/recipe/rules.ts'
import { pathTest } from '../../core/text/glob.ts'
import type { ShardChange } from './change.ts'

// Which files a card's `configs` name: https://huggingface.co/docs/hub/datasets-manual-configuration

/** One pattern of a config's `data_files`, with the shards that it stands for. */
export interface Listing {
  config: string
  /** Null for a config that names only its folder. */
  split: string | null
  pattern: Scalar | null
  folder: string
  shards: ShardChange[]
}

export function itemsOf(node: unknown): unknown[] {
  return isSeq(node) ? node.items : [node]
}

export function configOf(entry: YAMLMap): string {
  return String((entry.get('config_name') as string | undefined) ?? 'default')
}

function patternsOf(files: unknown): [split: string, pattern: unknown][] {
  const under = (split: unknown, paths: unknown): [string, unknown][] =>
    itemsOf(paths).map((path) => [String(split), path])
  if (isMap(files)) return files.items.flatMap(({ key, value }) => under(key, value))
  return itemsOf(files).flatMap((item) =>
    isMap(item) ? under(item.get('split'), item.get('path', true)) : under('train', item),
  )
}

export function listingsOf(card: Document, shards: ShardChange[]): Listing[] {
  return itemsOf(card.get('configs'))
    .filter((entry) => isMap(entry))
    .flatMap((entry): Listing[] => {
      const config = configOf(entry)
      const folder = String((entry.get('data_dir') as string | undefined) ?? '')
      const matching = (pattern: string): ShardChange[] => {
        const matches = pathTest(`${folder}/${pattern}`)
        return shards.filter(({ name }) => matches(name))
      }
      if (!entry.has('data_files')) return [{ config, split: null, pattern: null, folder, shards: matching('**') }]
      return patternsOf(entry.get('data_files', true)).flatMap(([split, pattern]) =>
        isScalar(pattern) ? [{ config, split, pattern, folder, shards: matching(String(pattern.value)) }] : [],
      )
    })
}

/** Gives a pattern the suffix of its files' new names or, where that is not enough, lists those names in its place. */
export function followNames(card: Document, { pattern, folder, shards }: Listing): void {
  if (!pattern || shards.every(({ name, newName }) => name === newName)) return
  const names = shards.flatMap(({ newName }) => newName ?? [])
  const old = String(pattern.value)
  const suffix = /\.[^./]*$/
  const fitting = [old, old.replace(suffix, '') + (suffix.exec(names[0] ?? '')?.[0] ?? '')].find(
    (text) => names.length > 0 && names.every(pathTest(`${folder}/${text}`)),
  )
  if (fitting !== undefined) {
    pattern.value = fitting
    return
  }
  const depth = folder.split('/').filter((part) => part !== '' && part !== '.').length
  const listed = card.createNode(names.map((name) => literalPattern(name.split('/').slice(depth).join('/'))))
  visit(card, {
    Scalar(key, node, path) {
      if (node !== pattern) return undefined
      const parent = path.at(-1)
      if (isSeq(parent)) parent.items.splice(key as number, 1, ...listed.items)
      else if (isPair(parent)) parent.value = listed
      return visit.BREAK
    },
  })
}
