import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf, UserError } from '../../core/errors.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import type { Context } from '../../formats/context.ts'
import { anyOf, newestWins, type Watched } from '../store.ts'
import type { Scope } from './scope.ts'

/** A row that the worker has read: a layout, a null row (neither), or why it cannot be read. */
export interface LoadedRow {
  column: string
  row: number
  layout: Layout | null
  error: string | null
}

export interface SelectionState {
  column: string | null
  row: number
  /** Trails `column` and `row` while they load, so that the views keep the previous row until then. */
  loaded: LoadedRow | null
  /** Set once the viewer has shown the first picture, or that there is none. Background work waits for it. */
  drawn: boolean
}

export interface SelectionStore extends Watched<SelectionState> {
  select: (choice: { column?: string | null; row?: number }) => void
  /** Without a row, shows the first that holds something. */
  start(column: string | null, row: number | null): void
  pictureDrawn: () => void
  nothingToDraw: () => void
}

/** Bounds the work that nobody asked for, where finding rows means inflating every page. */
const INDEXING_MS = 10_000

export function createSelection({
  info,
  call,
  runTask,
  showMessage,
  retries,
  signal: lifetime,
}: Scope): SelectionStore {
  const store = createStore<SelectionState>(() => ({ column: null, row: 0, loaded: null, drawn: false }))
  const nextLoad = newestWins(lifetime)
  const nextIndexing = newestWins(lifetime)
  let marked = false

  function load(
    read: (column: string, row: number, context: Context) => Promise<Pick<LoadedRow, 'row' | 'layout'>>,
  ): void {
    const { column, row } = store.getState()
    const signal = nextLoad()
    if (column === null || info.rows === 0) return
    const fail = (error: unknown): void => {
      if (signal.aborted) return
      const { loaded } = store.getState()
      // The user cancelled, so the row that is still on the screen is the selected one again.
      if (isAbort(error) && loaded) return store.setState({ column: loaded.column, row: loaded.row })
      store.setState({
        loaded: { column, row, layout: null, error: isAbort(error) ? 'Reading was cancelled' : messageOf(error) },
      })
    }
    const work = async (context: Context): Promise<void> => {
      const found = await read(column, row, context)
      if (!signal.aborted) store.setState({ row: found.row, loaded: { ...found, column, error: null } })
    }
    void runTask(`Reading row ${formatCount(row)}`, (context) => work(context).catch(fail), signal)
  }

  function select(choice: { column?: string | null; row?: number }): void {
    store.setState(choice)
    load(async (column, row, context) => ({ row, layout: await call('layout', { column, row }, context) }))
  }

  /** An empty stage is a poor first sight of a file, so null rows at its start are passed over. */
  async function firstTensor(
    column: string,
    _row: number,
    context: Context,
  ): Promise<Pick<LoadedRow, 'row' | 'layout'>> {
    const found = await call('firstTensor', { column }, context)
    const skipped = found.row === 1 ? 'Row 0 is' : `Rows 0 to ${formatCount(found.row - 1)} are`
    if (found.row > 0)
      showMessage({
        title: `Showing row ${formatCount(found.row)}`,
        text: `${skipped} null in ${column}.`,
        isNote: true,
      })
    return found
  }

  retries.subscribe(() => store.getState().loaded?.error && select({}))
  store.subscribe(({ column, drawn }, before) => {
    if (column === null || !drawn || (column === before.column && before.drawn)) return
    // Whatever fails here fails again, with a message, when its row is asked for.
    call('indexColumn', { column }, { signal: anyOf(nextIndexing(), AbortSignal.timeout(INDEXING_MS)) }).catch(() => {})
  })

  function nothingToDraw(): void {
    if (!store.getState().drawn) store.setState({ drawn: true })
  }

  return {
    ...store,
    select,
    start(column, row) {
      if (row !== null) return select({ column, row })
      store.setState({ column, row: 0 })
      load(firstTensor)
    },
    pictureDrawn() {
      if (!marked) performance.mark('stridescope:first-tensor')
      marked = true
      nothingToDraw()
    },
    nothingToDraw,
  }
}

/** Reads a row number as the command line does: -1 is the last. */
export function parseRow(text: string, rows: number): number {
  const digits = text.replace(/[\s,_]/g, '')
  if (!/^-?\d+$/.test(digits)) throw new UserError(`"${text}" is not a row number`)
  const row = Number(digits) + (Number(digits) < 0 ? rows : 0)
  if (row < 0 || row >= rows) throw new UserError(`There is no row ${digits}: the ${plural(rows, 'row')} count from 0`)
  return row
}
