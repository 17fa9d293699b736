import type { Pairs } from '../../core/diff/result.ts'
import { UserError } from '../../core/errors.ts'
import { formatNames, plural } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanField } from '../../dataset/rows.ts'
import { rowList, rowRange, type RowSelection } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import { tableFields } from '../table/fields.ts'
import { type CellKey, cellKey } from './cells.ts'

/** Rows of A, and the row of B that each is compared with. */
export interface Pairing {
  rows: RowSelection
  /** By the row's number in A, with -1 for none; null where it is the same number. */
  partners: Int32Array | null
}

/** What a Map holds in V8. */
export const MOST_KEYS = 2 ** 24

export function partnerOf({ partners }: Pairing, row: number): number {
  return partners ? partners[row] : row
}

export function pairByPlace(a: Dataset, b: Dataset): [Pairing, Pairs] {
  const count = Math.min(a.info.rows, b.info.rows)
  const alone: Pairs['alone'] = [a.info.rows - count, b.info.rows - count]
  return [
    { rows: rowRange(0, count), partners: null },
    { key: null, count, alone, unpaired: null, repeated: [[], []], moved: 0 },
  ]
}

export async function readKeys(dataset: Dataset, key: string, context: Context): Promise<CellKey[]> {
  const { name, rows } = dataset.info
  const fields = (await tableFields(dataset, context)).filter(({ comparable }) => comparable)
  const field = fields.find((each) => each.name === key)
  if (!field) {
    const choices = fields.length > 0 ? `. It has ${formatNames(fields.map((each) => each.name))}` : ''
    throw new UserError(`${name} has no ordinary column "${key}" to pair rows by${choices}`)
  }
  if (rows > MOST_KEYS) throw new UserError(`At most ${plural(MOST_KEYS, 'row')} can be paired by a key`)
  const keys: CellKey[] = []
  for await (const { array } of scanField(dataset, field.path, 0, rows, { signal: context.signal })) {
    context.onProgress?.({ label: `Reading ${key}`, done: keys.length, total: rows, unit: 'rows' })
    for (let row = 0; row < array.length; row++) keys.push(cellKey(array, row))
  }
  return keys
}

/** For each of `ours`, the place of the first of `theirs` that is equal and still free; -1 if there is none. */
export function matchInOrder<Key>(ours: ArrayLike<Key>, theirs: ArrayLike<Key>): Int32Array {
  const first = new Map<Key, number>()
  const next = new Int32Array(theirs.length)
  for (let at = theirs.length - 1; at >= 0; at--) {
    next[at] = first.get(theirs[at]) ?? -1
    first.set(theirs[at], at)
  }
  return new Int32Array(ours.length).map((_, at) => {
    const match = first.get(ours[at]) ?? -1
    if (match >= 0) first.set(ours[at], next[match])
    return match
  })
}

function placesWhere(count: number, test: (place: number) => boolean): number[] {
  const places: number[] = []
  for (let place = 0; place < count; place++) if (test(place)) places.push(place)
  return places
}

export function repeatsIn(keys: CellKey[]): number[] {
  const seen = new Set<CellKey>()
  return placesWhere(keys.length, (row) => seen.size === seen.add(keys[row]).size)
}

export async function pairByKey(a: Dataset, b: Dataset, key: string, context: Context): Promise<[Pairing, Pairs]> {
  const ours = await readKeys(a, key, context)
  const theirs = await readKeys(b, key, context)
  const partners = matchInOrder(ours, theirs)
  const rows = placesWhere(ours.length, (row) => partners[row] >= 0)
  const isTaken = new Uint8Array(theirs.length)
  for (const row of rows) isTaken[partners[row]] = 1
  const onlyA = placesWhere(ours.length, (row) => partners[row] < 0)
  const onlyB = placesWhere(theirs.length, (row) => !isTaken[row])
  const moved = rows.reduce((count, row) => count + Number(partners[row] !== row), 0)
  const repeated: Pairs['repeated'] = [repeatsIn(ours), repeatsIn(theirs)]
  return [
    { rows: rowList(rows), partners },
    { key, count: rows.length, alone: [onlyA.length, onlyB.length], unpaired: [onlyA, onlyB], repeated, moved },
  ]
}
