import { UserError } from '../../core/errors.ts'
import type { CellValue } from '../../formats/arrow/cell-value.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { radixSort } from './radix-sort.ts'

/** About what the distinct texts of a column may take while it is sorted. */
const TEXT_BYTES = 2 ** 30
const BYTES_PER_TEXT = 72
const TEXTS_AT_ONCE = 2 ** 15

/** Collects a column's values as numbers that order in the same way. */
export class SortKeys {
  private readonly keys: Float64Array
  /** What rounding took from integers beyond 2^53. */
  private remainders: Float64Array | null = null
  private readonly textIds = new Map<string, number>()
  private isText: Uint8Array | null = null
  private textBytes = 0
  /** The order of the texts, where it is not that of their letters. */
  private categories: string[] | null = null

  constructor(count: number) {
    this.keys = new Float64Array(count)
  }

  set(index: number, value: CellValue): void {
    const key = value === null ? NaN : typeof value === 'string' ? this.textId(index, value) : Number(value)
    this.keys[index] = key
    if (typeof value === 'bigint' && !Number.isSafeInteger(key))
      (this.remainders ??= new Float64Array(this.keys.length))[index] = Number(value - BigInt(key))
  }

  /** Takes in one batch's categories. A new one goes after the one that it follows there. */
  orderBy(categories: string[]): void {
    const known = this.categories ?? []
    const places = new Map(known.map((category, place) => [category, place]))
    const merged: string[] = []
    let next = 0
    for (const category of categories) {
      if (!places.has(category)) merged.push(category)
      while (next <= (places.get(category) ?? -1)) merged.push(known[next++])
    }
    this.categories = merged.concat(known.slice(next))
  }

  /** The indices in order. Equal values keep theirs, and nulls and NaN come last in either direction. */
  async order(descending: boolean, context: Context): Promise<Uint32Array> {
    await this.rankTexts(context)
    let order: Uint32Array = new Uint32Array(this.keys.length).map((_, index) => index)
    for (const keys of [this.remainders, this.keys]) {
      if (!keys) continue
      if (descending) for (let index = 0; index < keys.length; index++) keys[index] = -keys[index]
      order = await radixSort(order, keys, context)
    }
    return order
  }

  private textId(index: number, text: string): number {
    ;(this.isText ??= new Uint8Array(this.keys.length))[index] = 1
    const known = this.textIds.get(text)
    if (known !== undefined) return known
    this.textBytes += BYTES_PER_TEXT + text.length
    if (this.textBytes > TEXT_BYTES) throw new UserError('The column has too much text to sort; filter the rows first')
    return this.textIds.set(text, this.textIds.size).size - 1
  }

  private async rankTexts(context: Context): Promise<void> {
    const { keys, isText, textIds } = this
    if (!isText) return
    const sorted =
      this.categories?.filter((text) => textIds.has(text)) ?? (await sortTexts([...textIds.keys()], context))
    const ranks = new Uint32Array(sorted.length)
    for (let rank = 0; rank < sorted.length; rank++) {
      ranks[textIds.get(sorted[rank])!] = rank
      if (rank % TEXTS_AT_ONCE === 0) await checkpoint(context)
    }
    for (let index = 0; index < keys.length; index++) if (isText[index]) keys[index] = ranks[keys[index]]
  }
}

/** A merge sort, since one `sort` of millions of texts could not be cancelled. */
async function sortTexts(texts: string[], context: Context): Promise<string[]> {
  await checkpoint(context)
  if (texts.length <= TEXTS_AT_ONCE) return texts.sort()
  const middle = texts.length >>> 1
  const [left, right] = [
    await sortTexts(texts.slice(0, middle), context),
    await sortTexts(texts.slice(middle), context),
  ]
  for (let at = 0, a = 0, b = 0; at < texts.length; at++) {
    texts[at] = b === right.length || (a < left.length && left[a] < right[b]) ? left[a++] : right[b++]
    if (at % TEXTS_AT_ONCE === 0) await checkpoint(context)
  }
  return texts
}
