import { UserError } from '../../../core/errors.ts'
import { LIMITS } from '../../../core/limits.ts'
import { formatBytes } from '../../../core/text/format.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { bitmapBytes } from '../../arrow/bitmap.ts'
import { decodeDictionary } from '../../arrow/dictionary.ts'
import { sliceArray } from '../../arrow/slice.ts'

import { layoutOf } from '../../arrow/types.ts'

import { checkpoint, type Context } from '../../context.ts'
import { Encoding, physicalWidth, type Thrift } from '../format.ts'
import { lastWhere } from '../search.ts'
import { encodeCodes } from './codes.ts'
import { type Dictionary, dictionaryOf, withDistinctEntries } from './dictionary.ts'
import { type Compression, type Page, PageEncoder } from './page.ts'
import { plainBytes } from './plain.ts'
import type { ColumnPlan } from './schema.ts'
import { leafSlot, presentValues, shred, type Step } from './shred.ts'
import { statisticsOf } from './statistics.ts'
import { categoriesOf } from './stored-schema.ts'

/** What the footer needs to know of a chunk. Offsets count from its start. */
export interface ChunkNote {
  pages: { offset: number; size: number; firstRow: number }[]
  /** Whether some page starts within a row. */
  splitsRows?: true
  encodings: number[]
  entries: number
  storedBytes: number
  plainBytes: number
  byteArrayBytes?: number
  statistics?: Thrift
  /** See `categoriesOf`. */
  categories?: string[]
}

const PAGE_BYTES = 2 ** 20
/** A page is in memory several times over while it is compressed, so a larger row is spread over pages of `PART_BYTES`. */
const HUGE_ROW_BYTES = 2 ** 26
const PART_BYTES = 2 ** 23
/** Leaves room for the levels, and for what a codec can add. */
const MOST_PAGE_BYTES = Math.floor(LIMITS.pageBytes * 0.8)

/** One column of a row group, in pages that end on rows unless those are huge. `field` is the data of the top-level field above it. */
export async function encodeChunk(
  plan: ColumnPlan,
  field: ArrayData,
  compression: Compression | null,
  context: Context,
): Promise<{ parts: Uint8Array[]; note: ChunkNote }> {
  const { storage } = plan
  const steps = stepsOf(plan, field)
  const leaf = steps.at(-1)!
  const values = presentValues(steps)
  const dictionary = dictionaryOf(values, physicalWidth(storage))
  const encoding = dictionary ? Encoding.rleDictionary : Encoding.plain

  const parts: Uint8Array[] = []
  const encodings = [...new Set([Encoding.plain, Encoding.rle, encoding])]
  const note: ChunkNote = { pages: [], encodings, entries: 0, storedBytes: 0, plainBytes: 0 }
  const add = (page: Page): void => {
    parts.push(...page.parts)
    note.storedBytes += page.storedBytes
    note.plainBytes += page.plainBytes
  }
  const encoder = new PageEncoder(compression)
  if (dictionary) add(encoder.dictionary(plainBytes(dictionary.entries, storage), dictionary.entries.length))
  let from = 0
  for (const [start, end, pageEntries] of cutPages(steps, dictionary)) {
    const pages = shred(steps, start, end, pageEntries)
    if (pages.length > 1) note.splitsRows = true
    for (const { present, ...levels } of pages) {
      await checkpoint(context)
      let to = from
      for (let index = 1; index < present.length; index += 2) to += present[index]
      const bytes = dictionary
        ? encodeCodes(dictionary, from, to, context.allocate)
        : plainBytes(sliceArray(values, from, to), storage)
      if (bytes.length > MOST_PAGE_BYTES) throw tooLarge(bytes.length)
      const rows = pages.length > 1 ? null : end - start
      const page = encoder.data({ ...levels, rows, nulls: levels.entries - (to - from), encoding, values: bytes })
      from = to
      note.pages.push({ offset: note.storedBytes, size: page.storedBytes, firstRow: start })
      note.entries += levels.entries
      add(page)
    }
  }
  note.categories = categoriesOf(leaf.node.field.type, values)
  if (values.offsets) note.byteArrayBytes = values.offsets[values.length]
  const nulls = note.entries - values.length
  note.statistics = leaf.node.repetition === 0 ? statisticsOf(values, nulls, storage) : { field_3: BigInt(nulls) }
  return { parts, note }
}

function tooLarge(bytes: number): UserError {
  const limit = `above the limit of ${formatBytes(MOST_PAGE_BYTES)} for a Parquet page`
  return new UserError(`A row takes ${formatBytes(bytes)}, ${limit}; write an Arrow file instead`)
}

function stepsOf({ nodes, route }: ColumnPlan, field: ArrayData): Step[] {
  const steps: Step[] = []
  for (const [depth, node] of nodes.entries()) {
    let array = depth === 0 ? field : steps[depth - 1].array.children[route[depth]]
    // Readers restore only dictionaries of strings and binaries.
    if (array.dictionary)
      array = layoutOf(array.dictionary.type).kind === 'bytes' ? withDistinctEntries(array) : decodeDictionary(array)
    if (layoutOf(array.type).kind === 'null') array = { ...array, validity: new Uint8Array(bitmapBytes(array.length)) }
    steps.push({ node, array })
  }
  return steps
}

/** By a sample. A mask shrinks to very little, and compresses better in pages of many rows; but levels take room too. */
function bytesPerCode(dictionary: Dictionary, lists: number): number {
  const count = Math.min(dictionary.items.length, 2 ** 17)
  return Math.max(encodeCodes(dictionary, 0, count).length / (count || 1), lists > 1 ? 1 / 2 : 1 / 16)
}

/** The rows of one page, or one huge row and the entries of each of its pages. */
type Cut = [start: number, end: number, pageEntries?: number]

function cutPages(steps: Step[], dictionary: Dictionary | null): Cut[] {
  const rows = steps[0].array.length
  const { node, array } = steps.at(-1)!
  const layout = layoutOf(array.type)
  const codeBytes = dictionary && bytesPerCode(dictionary, node.repetition)
  const bytesBefore = (row: number): number => {
    const slot = leafSlot(steps, row)
    if (codeBytes) return slot * codeBytes
    return layout.kind === 'bytes' ? array.offsets![slot] + 4 * slot : slot * ('width' in layout ? layout.width : 1 / 8)
  }
  const cuts: Cut[] = []
  for (let start = 0; start < rows;) {
    const base = bytesBefore(start)
    const end = lastWhere(start + 1, rows, (row) => bytesBefore(row) - base + (row - start) <= PAGE_BYTES)
    const slots = leafSlot(steps, end) - leafSlot(steps, start)
    // Codes may shrink to nothing, but each is a byte or more on its way there.
    const size = Math.max(bytesBefore(end) - base, slots)
    cuts.push([start, (start = end), size > HUGE_ROW_BYTES ? Math.ceil((slots * PART_BYTES) / size) : undefined])
  }
  return cuts
}
