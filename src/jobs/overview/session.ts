import { LRUCache } from 'lru-cache'
import { UserError } from '../../core/errors.ts'
import type { RowFigures } from '../../core/stats/row-figures.ts'
import { plural } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Dataset, OpenOptions, Reader } from '../../dataset/dataset.ts'
import { openMember } from '../../dataset/open.ts'
import type { Context } from '../../formats/context.ts'
import { type Episode, readEpisodes } from '../export/episodes.ts'
import type { ColumnEdit } from '../export/request.ts'
import type { Executor } from '../pool/executor.ts'
import { withRecipes } from '../rules/view.ts'
import type { DatasetReport } from '../scan/report.ts'
import { type Scan, scanCollection, type ScanHooks } from '../scan/scan.ts'
import { type Ask, isAbout } from './ask.ts'
import { fillPasses } from './fill.ts'
import { createKeptPasses } from './kept-passes.ts'
import { judgedEdit } from './misread.ts'
import { rowsToShow, type Summary } from './summary.ts'

/** An open data set keeps its footers and last pages. Any more are opened each time that they are needed. */
const OPEN_DATASETS = 12

export interface Question {
  edits: ColumnEdit[]
  asks: Ask[]
}

/** A collection that is read bit by bit, as the page asks and its edits change. Nothing that still holds is read twice. */
export class ScanSession {
  readonly #members: Member[]
  readonly #options: OpenOptions
  readonly #reader: Reader
  readonly #opened = new Map<string, Dataset>()
  readonly #kept: Map<string, ReturnType<typeof createKeptPasses>>
  readonly #episodes = new Map<string, Episode[]>()
  readonly #views = new LRUCache<string, Dataset>({ max: OPEN_DATASETS })
  readonly #judged = new LRUCache<string, ColumnEdit>({ max: 256 })

  constructor(members: Member[], options: OpenOptions, reader: Reader) {
    this.#members = members
    this.#options = options
    this.#reader = reader
    this.#kept = new Map(members.map(({ name }) => [name, createKeptPasses()]))
  }

  /** Shares a data set that is open already, with what it has fetched and indexed. */
  adopt(name: string, dataset: Dataset): void {
    if (!this.#opened.has(name)) this.#opened.set(name, dataset)
  }

  /** A data set's rows after these edits. */
  async view(name: string, edits: ColumnEdit[], context: Context): Promise<Dataset> {
    const key = JSON.stringify([name, edits])
    const view = this.#views.get(key) ?? (await withRecipes(await this.#open(name, context), edits, context))
    this.#views.set(key, view)
    return view
  }

  /** None where no column names them. */
  async episodes(name: string, context: Context): Promise<Episode[]> {
    const episodes = this.#episodes.get(name) ?? (await readEpisodes(await this.#open(name, context), context)) ?? []
    this.#episodes.set(name, episodes)
    return episodes
  }

  /** Of the rows that were read so far, through a summary's edits. */
  figures(name: string, column: string, edits: ColumnEdit[]): RowFigures | null {
    return this.#kept.get(name)!(edits).get(column)?.figures ?? null
  }

  async wholeFigures(
    name: string,
    column: string,
    edits: ColumnEdit[],
    executor: Executor,
    context: Context,
  ): Promise<RowFigures> {
    const asks: Ask[] = [{ extent: 'whole', datasets: [name], column }]
    const figures = (await this.#read({ edits, asks }, executor, context)).scan.figures(name, column)
    if (!figures) throw new UserError(`There is no tensor column "${column}"`)
    return figures
  }

  async summarise(question: Question, executor: Executor, context: Context): Promise<Summary> {
    const { scan, edits, declared } = await this.#read(question, executor, context)
    const read = new Map(scan.report().datasets.map((report) => [report.name, report]))
    const [first] = read.values()
    const shownIn = ({ name, columns }: DatasetReport): Map<string, number[]> =>
      new Map(columns.map((column) => [column.name, rowsToShow(scan.figures(name, column.name)!)]))
    return {
      report: { datasets: this.#members.map((member) => read.get(member.name) ?? unread(member, first)) },
      edits,
      declared,
      shownRows: new Map(Array.from(read, ([name, report]) => [name, shownIn(report)])),
    }
  }

  async #open(name: string, context: Context): Promise<Dataset> {
    const member = this.#members.find((own) => own.name === name)!
    const dataset = this.#opened.get(name) ?? (await openMember(member, this.#options, this.#reader, context))
    if (this.#opened.size < OPEN_DATASETS) this.adopt(name, dataset)
    return dataset
  }

  /** Without those of columns that no open data set has. */
  async #judgedEdits(edits: ColumnEdit[], context: Context): Promise<ColumnEdit[]> {
    const judged: ColumnEdit[] = []
    for (const edit of edits) {
      const key = JSON.stringify(edit)
      const holder = [...this.#opened.values()].find(({ info }) =>
        info.columns.some(({ name }) => name === edit.column),
      )
      if (!holder) continue
      if (!this.#judged.has(key)) this.#judged.set(key, await judgedEdit(holder, edit, context))
      judged.push(this.#judged.get(key)!)
    }
    return judged
  }

  async #read(
    question: Question,
    executor: Executor,
    context: Context,
  ): Promise<{ scan: Scan } & Pick<Summary, 'edits' | 'declared'>> {
    const asksOf = (name: string): Ask[] => question.asks.filter((ask) => isAbout(ask, name))
    const members = this.#members.filter(({ name }) => this.#opened.has(name) || asksOf(name).length > 0)
    // One that does not open fails again in the pass, which reports it.
    for (const { name } of members.slice(0, OPEN_DATASETS)) await this.#open(name, context).catch(() => {})
    const edits = await this.#judgedEdits(question.edits, context)
    const declared: Summary['declared'] = new Map()
    const pass: ScanHooks['pass'] = (name, request) => {
      const names = new Set(request.names)
      declared.set(
        name,
        request.dataset.info.columns.filter((column) => names.has(column.name)),
      )
      const own = labelled(
        context,
        name,
        members.filter((member) => asksOf(member.name).length > 0),
      )
      return fillPasses(request, asksOf(name), this.#kept.get(name)!(edits), executor, own)
    }
    const request = { members, options: this.#options, depth: 'overview', edits } as const
    const scan = await scanCollection(request, this.#reader, context, { opened: this.#opened, pass })
    return { scan, edits, declared }
  }
}

/** Progress starts anew for each data set, so it says how many there are. */
function labelled(context: Context, name: string, members: Member[]): Context {
  const index = members.findIndex((member) => member.name === name)
  const label = `Checking ${members[index]?.split ?? name}, ${index + 1} of ${plural(members.length, 'data set')}`
  return members.length > 1 ? { ...context, onProgress: (own) => context.onProgress?.({ ...own, label }) } : context
}

/** A split that nobody has asked about. Its rows count as unread, and it is taken to have the columns of another. */
function unread({ name, config, split, size, error }: Member, { columnNames }: DatasetReport): DatasetReport {
  const none = { files: [], columns: [], badColumns: [], warnings: [] }
  return { name, config, split, rows: size?.rows ?? 0, isUncounted: size?.rows === null, columnNames, error, ...none }
}
