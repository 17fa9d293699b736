import { type Allocate, reusing } from '../../../core/buffers/allocate.ts'
import { formatCount } from '../../../core/text/format.ts'
import { checkpoint, type Context } from '../../context.ts'
import { isFaultOfFile } from '../../sources/source.ts'
import { EVEN_ENOUGH_BYTES } from '../../table.ts'
import { Encoding, PageType } from '../format.ts'
import { cachedPage, SharedWork } from './cache.ts'
import type { Column } from './column.ts'
import type { ChunkInfo, RowGroup } from './footer.ts'
import { type Slice, sliceLevels } from './levels.ts'
import { isLongPage, type LongPage, LongValues, openLongDictionary, openLongPage } from './long-page.ts'
import { decodeIndices } from './look-up.ts'
import { type DataPage, readDataPage, readDictionaryPage, type Sized } from './page.ts'
import { type PageHeader, readPageHeader } from './page-header.ts'
import { PageIndex, readDataHeader } from './page-index.ts'
import { peekRows } from './peek.ts'
import { SMALL_CHUNK } from './small-chunks.ts'
import { damaged } from './thrift.ts'
import { ByteWindow } from './window.ts'
import type { DictionaryPage, TakeSlice } from './page-values.ts'

/** A read of more than this is taken for part of a pass through the file. */
const BULK_BYTES = 2 ** 21
/** A pass caches a larger page, which may hold the rows of several of its reads. */
const FLEETING_PAGE_BYTES = 2 ** 21

/** Where a pass reads and inflates one page after another. */
interface PageMemory {
  window: ByteWindow
  inflated: Allocate
}

/** The first rows of a chunk, and how far from the mean they may be. */
const TRIAL = { rows: 16, share: 1 / 64, factor: 1.5 }

/** Headers that mislead are for a read to find out, which then does without them. */
function leaveToRead(error: unknown): undefined {
  if (!isFaultOfFile(error)) throw error
}

/** Where a slice's values lie in `store`, which is the page's own or its dictionary's. */
function indicesOf({ values }: DataPage | LongPage, { from, to }: Slice, store: LongValues): Int32Array {
  if ('encoded' in values) return decodeIndices(values, store, from, to)
  return new Int32Array(to - from).map((_, at) => from + at)
}

/** One column of one row group. */
export class Chunk {
  private index: PageIndex | null = null
  private readonly opening = new SharedWork<PageIndex>()
  private readonly column: Column
  private readonly group: RowGroup
  private readonly info: ChunkInfo

  constructor(column: Column, group: RowGroup, info: ChunkInfo) {
    this.column = column
    this.group = group
    this.info = info
  }

  /**
   * Hands over the group's rows `start` to `end`, a page at a time. False if the offset index or the page headers turned
   * out to be wrong: then what was handed over is void, and the next read goes by the levels alone.
   */
  async read(start: number, end: number, take: TakeSlice, context: Context): Promise<boolean> {
    const { column, group, info } = this
    const window = new ByteWindow(column.source, context)
    const index = await this.pageIndex(context)
    const isPassing = await this.isBulk(start, end, context)
    if (info.storedBytes <= SMALL_CHUNK) window.horizon = info.start + 2 * SMALL_CHUNK
    // Over a network, one request then brings the dictionary and the first page, as they are by default.
    else if (start === 0 && column.source.remote)
      window.horizon = info.start + Math.min(info.storedBytes, 2.5 * 2 ** 20)

    const memory = isPassing ? this.pageMemory(context) : null
    let dictionary: DictionaryPage | LongValues | null = null
    for (let at = await this.find(index, start, window); ; at++) {
      await checkpoint(context)
      const { offset, rows } = index.place(at)
      if (isPassing)
        (memory?.window ?? window).horizon = offset + (Math.max(end - rows, 0) / group.rows) * info.storedBytes
      const page = (memory && (await this.fleetingPage(offset, memory))) ?? (await this.page(offset, window, isPassing))
      if (!index.confirm(at, page)) {
        this.index = new PageIndex(column, info, group.rows, false)
        return false
      }
      if ('encoded' in page.values) dictionary ??= await this.dictionary(window, isPassing)
      const slice = sliceLevels(page.levels, column.leaf.defined, start - rows, end - rows)
      const store = 'encoded' in page.values ? dictionary : page.values
      if (store instanceof LongValues) {
        const values = await store.take(indicesOf(page, slice, store), column, context)
        take({ ...slice, from: 0, to: slice.to - slice.from }, values, null)
      } else take(slice, page.values as DataPage['values'], dictionary as DictionaryPage | null)

      const reached = rows + page.rows
      if (reached > group.rows) throw damaged('a column has more rows than its row group')
      if (reached > end || (reached === end && (index.isEnd(at + 1) || index.startsRow(at + 1)))) return true
      if (index.isEnd(at + 1)) throw damaged('a column has fewer rows than its row group')
    }
  }

  private async isBulk(start: number, end: number, context: Context): Promise<boolean> {
    const { column, group, info } = this
    if (((end - start) / group.rows) * info.plainBytes > BULK_BYTES) return true
    const mayBeHeavier =
      context.allocate && !column.isEven && !column.source.remote && info.plainBytes > EVEN_ENOUGH_BYTES
    return Boolean(mayBeHeavier) && (await this.share(start, end, context)) * info.plainBytes > BULK_BYTES
  }

  /** How many of the chunk's `whole` bytes rows `start` to `end` take. */
  async weigh(start: number, end: number, whole: number, context: Context): Promise<number> {
    const byPages = (await this.share(start, end, context)) * whole
    if (this.column.leaf.layout.kind !== 'bytes') return byPages
    return Math.max(byPages, (await this.longBytes(start, end, context).catch(leaveToRead)) ?? 0)
  }

  /** The bytes of those values of rows `start` to `end` that lie in long pages. One such page may hold any mixture. */
  private async longBytes(start: number, end: number, context: Context): Promise<number> {
    const { column, info } = this
    const window = new ByteWindow(column.source, context)
    const index = await this.pageIndex(context)
    const first = await readPageHeader(window, info.start)
    const hasLongDictionary = first.type === PageType.dictionary && isLongPage(first, column, info.codec)
    let bytes = 0
    const last = await this.find(index, end - 1, window)
    for (let at = await this.find(index, start, window); at <= last; at++) {
      const { offset, rows } = index.place(at)
      const header = await readDataHeader(window, offset)
      if (header.encoding === Encoding.plain ? !isLongPage(header, column, info.codec) : !hasLongDictionary) continue
      const page = await this.page(offset, window, true)
      const store = 'encoded' in page.values ? await this.dictionary(window, true) : page.values
      const slice = sliceLevels(page.levels, column.leaf.defined, start - rows, end - rows)
      if (store instanceof LongValues) bytes += await store.weigh(indicesOf(page, slice, store), context)
    }
    return bytes
  }

  /** About how much of the chunk rows `start` to `end` are. */
  private async share(start: number, end: number, context: Context): Promise<number> {
    const { column, group } = this
    if (column.leaf.repetition < 2) return this.shareByPages(start, end, context)
    // The levels of nested lists take as long to count as their values to read, so a typical start stands for the rest.
    const first = Math.min(Math.max(TRIAL.rows, Math.ceil(group.rows * TRIAL.share)), group.rows)
    const againstMean = ((await this.shareByPages(0, first, context)) * group.rows) / first
    const isTypical = Math.max(againstMean, 1 / againstMean) < TRIAL.factor
    return isTypical ? (end - start) / group.rows : this.shareByPages(start, end, context)
  }

  private async shareByPages(start: number, end: number, context: Context): Promise<number> {
    const index = await this.pageIndex(context)
    await this.find(index, Math.min(end, this.group.rows - 1), new ByteWindow(this.column.source, context)).catch(
      leaveToRead,
    )
    return index.share(start, end < this.group.rows ? end : Infinity)
  }

  async pageIndex(context: Context): Promise<PageIndex> {
    return (this.index ??= await this.opening.run(0, () => this.openIndex(context), context))
  }

  private async openIndex(context: Context): Promise<PageIndex> {
    const { column, group, info } = this
    const index = new PageIndex(column, info, group.rows, true)
    const listed = info.offsetIndex
    if (listed && info.storedBytes > SMALL_CHUNK && listed.offset + listed.length <= column.source.length)
      index.list(await column.source.read(listed.offset, listed.length, context), group.rows)
    return index
  }

  private find(index: PageIndex, row: number, window: ByteWindow): Promise<number> {
    const { column, group, info } = this
    const label = `Finding row ${formatCount(group.firstRow + row)}`
    const total = Math.ceil(((row + 1) / group.rows) * info.storedBytes)
    const countRows = async (at: ByteWindow, header: PageHeader, offset: number): Promise<number> =>
      (await peekRows(at, header, column, info.codec)) ?? (await this.page(offset, at, true)).rows
    return index.find(row, total, window, countRows, (done) => {
      if (done < total) window.context.onProgress?.({ label, done, total, unit: 'bytes' })
    })
  }

  private pageMemory(context: Context): PageMemory | null {
    const [{ source, leaf }, { allocate }] = [this.column, context]
    // The values of an Arrow dictionary are kept until the read ends.
    if (!allocate || source.remote || leaf.layout.kind === 'dictionary') return null
    return { window: new ByteWindow(source, context, reusing(allocate)), inflated: reusing(allocate) }
  }

  /** Valid until the next. Null for a large page. */
  private async fleetingPage(offset: number, { window, inflated }: PageMemory): Promise<DataPage | null> {
    const header = await readDataHeader(window, offset)
    if (header.size > FLEETING_PAGE_BYTES) return null
    return readDataPage(window, header, this.column, this.info.codec, inflated)
  }

  private page(offset: number, window: ByteWindow, isPassing: boolean): Promise<DataPage | LongPage> {
    const { column, info } = this
    const decode = async (): Promise<Sized<DataPage> | LongPage> => {
      const header = await readDataHeader(window, offset)
      if (isLongPage(header, column, info.codec)) return openLongPage(header, column, info.codec, window.context)
      return readDataPage(window, header, column, info.codec)
    }
    return cachedPage({ column: column.id, offset, slot: 'data', isPassing }, decode, window.context)
  }

  private dictionary(window: ByteWindow, isPassing: boolean): Promise<DictionaryPage | LongValues> {
    const { column, info } = this
    const offset = info.start
    const decode = async (): Promise<Sized<DictionaryPage> | LongValues> => {
      // Far from the page in hand, a window of its own leaves the pass's block and horizon alone.
      const near = window.holds(offset) ? window : new ByteWindow(column.source, window.context)
      const header = await readPageHeader(near, offset)
      if (header.type !== PageType.dictionary) throw damaged('a page needs a dictionary, and its column has none')
      if (isLongPage(header, column, info.codec)) return openLongDictionary(header, column, info.codec)
      return readDictionaryPage(near, header, column, info.codec)
    }
    return cachedPage({ column: column.id, offset, slot: 'dictionary', isPassing }, decode, window.context)
  }
}
