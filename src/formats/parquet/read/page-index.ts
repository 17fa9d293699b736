import { checkpoint } from '../../context.ts'
import { lastWhere } from '../search.ts'
import { SharedWork } from './cache.ts'
import type { Column } from './column.ts'
import type { ChunkInfo } from './footer.ts'
import type { DataPage } from './page.ts'
import { isDataPage, type PageHeader, readPageHeader } from './page-header.ts'
import { scout, type Sighting } from './scouts.ts'
import { asNumber, asStruct, damaged, parseThrift } from './thrift.ts'
import type { ByteWindow } from './window.ts'

/** A page, or the end of the pages found so far. */
interface Place {
  offset: number
  /** The rows that start before it. */
  rows: number
  entries: number
}

/** Pages below this are found sooner by reading through them than by stepping over them. */
const SMALL_PAGE = 2 ** 14
/** Each scout downloads part of a page to find its way, which pays only where steps are slow and many are left. */
const SCOUTING = { steps: 6, stepMs: 15, pages: 48 }

/** Finds how many rows start in a page from its levels. */
type CountRows = (window: ByteWindow, header: PageHeader, offset: number) => Promise<number>

/** Where the rows of one chunk are, learnt only as far as rows are asked for. */
export class PageIndex {
  private places: Place[]
  private isListed = false
  private readonly steps = new SharedWork<void>()
  /** Pages that were seen ahead of `places`, by offset. */
  private readonly sightings = new Map<number, Sighting>()
  private readonly info: ChunkInfo
  private readonly isFlat: boolean
  /** Set where every row is known to have this many entries. */
  private readonly rowEntries: number | null
  private readonly trusting: boolean

  /** Unless `trusting`, it believes only what the levels say. */
  constructor(column: Column, info: ChunkInfo, rows: number, trusting: boolean) {
    this.info = info
    this.trusting = trusting
    this.isFlat = column.leaf.repetition === 0
    this.places = [{ offset: info.start, rows: 0, entries: 0 }]
    // A null row has one entry, or from DuckDB a full row of them. It never has more, so a full total means full rows.
    const size = column.valuesPerRow
    this.rowEntries = this.isFlat || (trusting && size && info.entries === rows * size) ? size : null
  }

  /** Takes the places from the file's offset index, if that is sound. */
  list(offsetIndex: Uint8Array, rows: number): void {
    const locations = parseThrift(offsetIndex)?.value.field_1
    if (!Array.isArray(locations)) return
    const places = locations.map(asStruct).map((location) => ({
      offset: asNumber(location?.field_1) ?? NaN,
      rows: asNumber(location?.field_3) ?? NaN,
      entries: 0,
    }))
    places.push({ offset: Infinity, rows, entries: this.info.entries })
    const follows = (place: Place, index: number): boolean =>
      index === 0
        ? place.rows === 0 && place.offset >= this.info.start
        : place.rows > places[index - 1].rows && place.offset > places[index - 1].offset
    if (!places.every(follows)) return
    this.places = places
    this.isListed = true
  }

  place(page: number): Place {
    return this.places[page]
  }

  isEnd(page: number): boolean {
    return this.places[page].entries >= this.info.entries
  }

  /** Whether the page is known to start a row, without a look at it. */
  startsRow(page: number): boolean {
    return this.isListed || (!!this.rowEntries && this.places[page].entries % this.rowEntries === 0)
  }

  /** The row that a data page starts, given its place and the entries before it. Null unless it is known to start one. */
  rowStarting(page: number, offset: number, entries: number): number | null {
    if (entries === 0) return 0
    if (this.rowEntries) return entries % this.rowEntries === 0 ? entries / this.rowEntries : null
    return this.isListed && this.places.at(page)?.offset === offset ? this.places[page].rows : null
  }

  /** Of the chunk's entries or of its stored bytes, whichever is more. The rows of one page are taken to be alike. */
  share(start: number, end: number): number {
    const { places, info } = this
    const storedShare = ({ offset }: Place): number => Math.min((offset - info.start) / info.storedBytes, 1)
    const entryShare = ({ entries }: Place): number => (this.isListed ? 0 : entries / info.entries)
    const before = (row: number, shareOf: (place: Place) => number): number => {
      if (row === Infinity) return 1
      const page = lastWhere(0, places.length - 1, (at) => places[at].rows <= row)
      const [here, next] = [places[page], places.at(page + 1)]
      if (!next) return shareOf(here)
      return shareOf(here) + ((shareOf(next) - shareOf(here)) * (row - here.rows)) / (next.rows - here.rows)
    }
    return Math.max(...[storedShare, entryShare].map((of) => before(end, of) - before(start, of) || 0))
  }

  /** The page in which `row` starts, which is expected to lie about `distance` bytes into the chunk. */
  async find(
    row: number,
    distance: number,
    window: ByteWindow,
    countRows: CountRows,
    onScan: (bytes: number) => void,
  ): Promise<number> {
    const visit = (at: ByteWindow, offset: number): Promise<Sighting> => this.visit(at, offset, countRows)
    const [began, end] = [performance.now(), this.info.start + distance]
    let recall: AbortController | undefined
    let [steps, mayScout] = [0, Boolean(window.source.remote)]
    try {
      for (let page = this.places.length - 1; this.places[page].rows <= row; page = this.places.length - 1) {
        if (this.isEnd(page)) throw damaged('a column has fewer rows than its row group')
        await checkpoint(window.context)
        const step = async (): Promise<void> => {
          if (page < this.places.length - 1) return
          const { offset } = this.places[page]
          const { header, rows } = await visit(window, offset)
          this.sightings.delete(offset)
          this.learn(page, header, rows ?? this.rowsByHeader(page, header)!)
          onScan(header.end - this.info.start)
          const [stepMs, pagesLeft] = [
            (performance.now() - began) / ++steps,
            (end - header.end) / (header.end - offset),
          ]
          if (mayScout && steps >= SCOUTING.steps && stepMs > SCOUTING.stepMs && pagesLeft > SCOUTING.pages) {
            mayScout = false
            recall = new AbortController()
            void scout(window.source, header, end, visit, { signal: recall.signal })
          }
        }
        await this.steps.run(page, step, window.context)
      }
    } finally {
      recall?.abort()
    }
    return lastWhere(0, this.places.length - 1, (page) => this.places[page].rows <= row)
  }

  private async visit(window: ByteWindow, offset: number, countRows: CountRows): Promise<Sighting> {
    const known = this.sightings.get(offset)
    if (known) return known
    const header = await readDataHeader(window, offset)
    if (header.end - offset < SMALL_PAGE) window.horizon = Math.max(window.horizon, offset + 16 * SMALL_PAGE)
    const isTold = this.rowsByHeader(0, header) !== null
    const sighting = { header, rows: isTold ? null : await countRows(window, header, offset) }
    this.sightings.set(offset, sighting)
    return sighting
  }

  /** Records a page that was decoded. False if it shows that the index was misled. */
  confirm(page: number, { header, rows, lead }: Omit<DataPage, 'values'>): boolean {
    const here = this.places[page]
    this.learn(page, header, this.rowsByHeader(page, header) ?? rows)
    const size = this.rowEntries
    const expectedLead = this.isListed ? 0 : size ? Math.min(here.rows * size - here.entries, header.entries) : lead
    if (this.places[page + 1].rows - here.rows === rows && lead === expectedLead && (page > 0 || lead === 0))
      return true
    if (this.trusting) return false
    throw damaged("a page's levels do not fit its column")
  }

  private learn(page: number, header: PageHeader, rows: number): void {
    if (page < this.places.length - 1) return
    const here = this.places[page]
    this.places.push({ offset: header.end, rows: here.rows + rows, entries: here.entries + header.entries })
  }

  private rowsByHeader(page: number, { entries, v2 }: PageHeader): number | null {
    const here = this.places[page]
    if (this.rowEntries) return Math.ceil((here.entries + entries) / this.rowEntries) - here.rows
    // Early versions of Arrow put the number of values in place of the number of rows.
    return this.trusting && v2 && v2.rows < entries ? v2.rows : null
  }
}

/** The first data page at or after `offset`. */
export async function readDataHeader(window: ByteWindow, offset: number): Promise<PageHeader> {
  let header = await readPageHeader(window, offset)
  while (!isDataPage(header)) header = await readPageHeader(window, header.end)
  return header
}
