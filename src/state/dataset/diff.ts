import { createStore } from 'zustand/vanilla'
import { agrees, type ColumnDiff, type DatasetDiff } from '../../core/diff/result.ts'
import { isAbort, messageOf, UserError } from '../../core/errors.ts'
import type { Collection, Member } from '../../dataset/collection.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Compared } from '../../jobs/diff/diff.ts'
import { counterpartOf } from '../../jobs/diff/members.ts'
import type { RowQuery } from '../../jobs/table/query.ts'
import type { OtherSide } from '../../worker/calls/diff.ts'
import type { CallRequest } from '../../worker/calls/index.ts'
import { linkLocations } from '../app/links.ts'
import { newestWins, type Watched } from '../store.ts'
import { type DiffView, NO_DIFF, type Other } from './diff-view.ts'
import { createDisplay, type DisplayStore } from './display.ts'
import { columnEditsOf } from './edited.ts'
import type { Edits } from './edits.ts'
import type { RowOrder } from './row-order.ts'
import type { Scope, Services } from './scope.ts'
import type { SelectionStore } from './selection.ts'

/** `id` is that of its views in the worker. */
export type DiffResult = Compared & { id: number }

export interface DiffState extends DiffView {
  /** Null while it is being worked out. */
  result: DiffResult | null
  error: string | null
  /** The data sets that B could be, and the one that it is. */
  members: Member[]
  nameOfB: string | null
}

export interface Diff extends Watched<DiffState> {
  /** The pictures of a pair have a look and a camera of their own, since their dimensions may not be A's. */
  display: DisplayStore
  /** What was found in files and behind links, by stamp or link. All data sets of a tab share it. */
  collections: Map<string, Collection>
  /** Asks the worker about the views of a result. */
  callIn(id: number): Scope['call']
  /** Compares anew if the change calls for it. */
  change: (change: Partial<DiffView>) => void
  compareWithFiles: (locations: Location[]) => Promise<void>
  /** Without a view, it goes on with the comparison of the split that was shown before. */
  restore(view: DiffView | null, hasRow: boolean): void
  /** Two folders are compared split by split, so another split of A is compared with its own counterpart. */
  viewFor(collection: Collection): DiffView | null
  retry: () => void
  /** Lists the rows in which a tensor column or an ordinary one differs, the worst first. */
  showRows: (name: string) => void
}

interface Parts {
  selection: SelectionStore
  edits: Edits
  rowOrder: RowOrder
}

const LABEL_END = 'differs, worst first'

/** Data sets count up from 1. */
let lastId = 0

/** The selected column if it differs, and else the first that does. */
function columnToShow({ columns }: DatasetDiff, selected: string | null): ColumnDiff | undefined {
  const apart = columns.filter((column) => !agrees(column) && !column.verdict.startsWith('only'))
  return columns.length > 1 && apart.length > 0 && columns[0].pairs === 1
    ? (apart.find(({ verdict }) => verdict === 'different') ?? apart[0])
    : (apart.find(({ name }) => name === selected) ?? apart[0])
}

export function createDiff(
  services: Services,
  scope: Scope,
  { selection, edits, rowOrder }: Parts,
  previous?: Diff,
): Diff {
  const { source, call, runTask, signal: lifetime } = scope
  const store = createStore<DiffState>(() => ({ ...NO_DIFF, result: null, error: null, members: [], nameOfB: null }))
  const collections = previous?.collections ?? new Map<string, Collection>()
  const inherited = previous?.viewFor(source.collection) ?? NO_DIFF
  const nextRun = newestWins(lifetime)
  /** What the result, or the run under way, is of. */
  let question = ''
  /** The table as it was before the rows that differ took its place. */
  let table: Pick<RowQuery, 'only' | 'sort'> = { only: null, sort: null }

  async function collectionOf(other: Exclude<Other, { from: 'edits' }>, context: Context): Promise<Collection> {
    if (other.from === 'splits') return source.collection
    const key = other.from === 'link' ? String(other.link) : other.stamp
    if (collections.has(key)) return collections.get(key)!
    if (other.from === 'files')
      throw new UserError(`Choose ${other.name} again: a page cannot reopen your files by itself`)
    const locations = await linkLocations(other.link, services.call, context)
    const { collection } = await call('collect', { locations }, context)
    return collections.set(key, collection).get(key)!
  }

  async function sideOf(other: Other, context: Context): Promise<OtherSide> {
    if (other.from === 'edits') return { edits: columnEditsOf(edits.getState()) }
    const { members } = await collectionOf(other, context)
    context.signal?.throwIfAborted()
    const member =
      members.find(({ name }) => name === other.member) ??
      (other.member === undefined ? counterpartOf(source.member, source.collection.members, members) : null)
    store.setState({ members, nameOfB: member?.name ?? null })
    if (!member) throw new UserError('Choose which data set B is')
    return { member }
  }

  const close = (id: number): void => void services.call('close', { dataset: id }).catch(() => {})

  const isNarrowed = (): boolean => rowOrder.getState().wanted.only?.label.endsWith(LABEL_END) ?? false

  function widen(): void {
    const { wanted } = rowOrder.getState()
    if (isNarrowed()) rowOrder.restore({ ...wanted, only: table.only, sort: wanted.sort ?? table.sort }, true)
  }

  function narrow(name: string | null, keepsRow: boolean): void {
    const { result } = store.getState()
    const column = result?.columns.find((each) => each.name === name && each.verdict !== 'only-b')
    const rows = (column ?? result?.fields.find((field) => field.name === name))?.rows ?? []
    if (rows.length === 0 || scope.info.rows === 1) return widen()
    if (!isNarrowed()) table = rowOrder.getState().wanted
    const ranks = Float64Array.from(column?.errors ?? rows.map(() => 0))
    const only = { label: `Where ${name} ${LABEL_END}`, rows: Uint32Array.from(rows), ranks }
    if (keepsRow) rowOrder.restore({ ...rowOrder.getState().wanted, only }, true)
    else {
      const worst = ranks.reduce((best, rank, at) => (rank > ranks[best] ? at : best), 0)
      selection.select({ row: rows[worst] })
      void rowOrder.queryRows({ only, sort: null })
    }
  }

  /** A link that names a row is shown as it was sent. */
  function run(keepsPlace: boolean): void {
    const { other, key, atol, rtol, renamings, result } = store.getState()
    const signal = nextRun()
    if (result) close(result.id)
    store.setState({ result: null, error: null, members: [], nameOfB: null })
    if (!keepsPlace) widen()
    if (!other) return
    const id = --lastId
    const work = async (context: Context): Promise<void> => {
      const options = { key, atol, rtol, columns: renamings.length > 0 ? [...renamings, '*'] : [] }
      const request = { comparison: id, other: await sideOf(other, context), options }
      const diff = await call('compare', request, context)
      store.setState({ result: { ...diff, id } })
      if (!store.getState().isOpen) return
      const column = keepsPlace ? undefined : columnToShow(diff, selection.getState().column)
      if (column) selection.select({ column: column.name })
      if (!keepsPlace || isNarrowed()) narrow(selection.getState().column, keepsPlace)
    }
    const fail = (error: unknown): void => {
      close(id)
      if (!signal.aborted) store.setState({ error: isAbort(error) ? 'The comparison was cancelled' : messageOf(error) })
    }
    void runTask('Comparing', (context) => work(context).catch(fail), signal)
  }

  function follow(keepsPlace: boolean): boolean {
    const { isOpen, other, key, atol, rtol, renamings } = store.getState()
    const ownEdits = other?.from === 'edits' && columnEditsOf(edits.getState())
    const now = JSON.stringify([other, key, atol, rtol, renamings, ownEdits])
    if (!isOpen || now === question) return false
    question = now
    // There may be no picture to wait for.
    selection.nothingToDraw()
    run(keepsPlace)
    return true
  }

  function change(next: Partial<DiffView>): void {
    const wasOpen = store.getState().isOpen
    store.setState(next)
    if (follow(false) || store.getState().isOpen === wasOpen) return
    if (wasOpen) widen()
    else narrow(selection.getState().column, true)
  }

  const stopFollowing = edits.subscribe(() => follow(false))
  lifetime.addEventListener('abort', () => {
    stopFollowing()
    const { result } = store.getState()
    if (result) close(result.id)
    store.setState({ result: null })
  })

  return {
    ...store,
    display: createDisplay(edits),
    collections,
    callIn: (id) => (name, request, context) =>
      services.call(name, { ...request, dataset: id } as CallRequest<typeof name>, context),
    change,
    async compareWithFiles(locations) {
      const found = await runTask('Opening the files', (context) => call('collect', { locations }, context))
      if (!found) return
      const { collection, stamp } = found
      const { other } = store.getState()
      collections.set(stamp, collection)
      question = ''
      const name = collection.name || locations[0].name
      const isAwaited = other?.from === 'files' && other.stamp === stamp
      change({
        isOpen: true,
        ...(!isAwaited && { other: { from: 'files', name, stamp }, key: undefined, renamings: [] }),
      })
    },
    viewFor(collection) {
      const { isOpen, other, members, key, atol, rtol, renamings, mode, isFixed } = store.getState()
      const isFolder = (other?.from === 'files' || other?.from === 'link') && members.length > 1
      if (!isOpen || !isFolder || collection !== source.collection) return null
      return { isOpen, other: { ...other, member: undefined }, key, atol, rtol, renamings, mode, isFixed }
    },
    restore(saved, hasRow) {
      const view = saved ?? inherited
      if (!view.other) return store.setState({ isOpen: false })
      store.setState(view)
      if (!follow(hasRow) && isNarrowed()) narrow(selection.getState().column, true)
    },
    retry: () => run(false),
    showRows(name) {
      if (scope.info.columns.some((column) => column.name === name)) selection.select({ column: name })
      narrow(name, false)
    },
  }
}
