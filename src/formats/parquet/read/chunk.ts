import { type Allocate, reusing } from '../../../core/buffers/allocate.ts'
import { UserError } from '../../../core/errors.ts'
import { formatCount } from '../../../core/text/format.ts'
import { checkpoint, type Context } from '../../context.ts'
import { cachedPage, SharedWork } from './cache.ts'
import type { Column } from './column.ts'
import type { ChunkInfo, RowGroup } from './footer.ts'
import { sliceLevels } from './levels.ts'
import { type DataPage, readDataPage, readDictionaryPage } from './page.ts'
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
    const isPassing = ((end - start) / group.rows) * info.plainBytes > BULK_BYTES
    if (info.storedBytes <= SMALL_CHUNK) window.horizon = info.start + 2 * SMALL_CHUNK
    // Over a network, one request then brings the dictionary and the first page, as they are by default.
    else if (start === 0 && column.source.remote)
      window.horizon = info.start + Math.min(info.storedBytes, 2.5 * 2 ** 20)

    const memory = isPassing ? this.pageMemory(context) : null
    let dictionary: DictionaryPage | null = null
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
      take(sliceLevels(page.levels, column.leaf.defined, start - rows, end - rows), page.values, dictionary)

      const reached = rows + page.rows
      if (reached > group.rows) throw damaged('a column has more rows than its row group')
      if (reached > end || (reached === end && (index.isEnd(at + 1) || index.startsRow(at + 1)))) return true
      if (index.isEnd(at + 1)) throw damaged('a column has fewer rows than its row group')
    }
  }

  /** About how much of the chunk rows `start` to `end` are. */
  async share(start: number, end: number, context: Context): Promise<number> {
    const index = await this.pageIndex(context)
    // Headers that mislead are for a read to find out, which then does without them.
    await this.find(index, Math.min(end, this.group.rows - 1), new ByteWindow(this.column.source, context)).catch(
      (error: unknown) => {
        if (!(error instanceof UserError)) throw error
      },
    )
    return index.share(start, end < this.group.rows ? end : Infinity)
  }

  private async pageIndex(context: Context): Promise<PageIndex> {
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

  private page(offset: number, window: ByteWindow, isPassing: boolean): Promise<DataPage> {
    const decode = async (): ReturnType<typeof readDataPage> =>
      readDataPage(window, await readDataHeader(window, offset), this.column, this.info.codec)
    return cachedPage({ column: this.column.id, offset, slot: 'data', isPassing }, decode, window.context)
  }

  private dictionary(window: ByteWindow, isPassing: boolean): Promise<DictionaryPage> {
    const offset = this.info.start
    const decode = async (): ReturnType<typeof readDictionaryPage> => {
      // Far from the page in hand, a window of its own leaves the pass's block and horizon alone.
      const near = window.holds(offset) ? window : new ByteWindow(this.column.source, window.context)
      return readDictionaryPage(near, await readPageHeader(near, offset), this.column, this.info.codec)
    }
    return cachedPage({ column: this.column.id, offset, slot: 'dictionary', isPassing }, decode, window.context)
  }
}
