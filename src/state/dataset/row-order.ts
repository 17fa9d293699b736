import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import { measuredColumns } from '../../jobs/table/figures.ts'
import { EVERY_ROW, isFiltered, type RowQuery } from '../../jobs/table/query.ts'
import { newestWins, until, type Watched } from '../store.ts'
import { columnEditsOf } from './edited.ts'
import type { Edits } from './edits.ts'
import type { Scan } from './scan.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export interface RowOrderState {
  query: RowQuery
  /** The rows that the query lists, by position; null for all of them in the file's order. */
  order: Uint32Array | null
  /** The query that the worker is on, and else `query`. */
  wanted: RowQuery
  /** Why the last query failed, until the next one. */
  error: string | null
}

export interface RowOrder extends Watched<RowOrderState> {
  /** Changes part of the query, and says if that worked. A new sort goes to its first row; so does a row that is filtered out. */
  queryRows: (change: Partial<RowQuery>) => Promise<boolean>
  restore(query: RowQuery, keepRow: boolean): void
  clearFilters: () => void
  clearError: () => void
  /** Narrows the table and the gallery to these rows, under a label such as "Rows with NaN". */
  showOnlyRows: (label: string, rows: Iterable<number>) => void
  /** The rows that pass the filter, ascending; null where there is no filter. */
  filteredRows: () => Promise<Uint32Array | null>
  /** -1 for a row that is filtered out. */
  positionOf: (row: number) => number
  /** Selects the row so many places on in the list, stopping at its ends. */
  stepRow: (by: number) => void
}

export function createRowOrder(scope: Scope, selection: SelectionStore, edits: Edits, scan: Scan): RowOrder {
  const { info, fields, source, call, runTask, signal: lifetime } = scope
  const store = createStore<RowOrderState>(() => ({ query: EVERY_ROW, order: null, wanted: EVERY_ROW, error: null }))
  const nextQuery = newestWins(lifetime)
  /** The last answer of `positionOf`, whose search of millions of rows is too slow for each key press. */
  let found: { row: number; order: Uint32Array | null; position: number } | null = null

  async function orderOf(query: RowQuery, context?: Context): Promise<Uint32Array | null> {
    const inScan = { scan: scan.id, member: source.member.name, edits: columnEditsOf(edits.getState()) }
    const order = await call('orderRows', { ...query, ...inScan }, context)
    if (measuredColumns(query, fields).length > 0) scan.refresh()
    return order
  }

  async function run(query: RowQuery, keepsRow: (order: Uint32Array) => boolean): Promise<boolean> {
    const signal = nextQuery()
    const label = query.sort && query.sort !== store.getState().query.sort ? 'Sorting' : 'Filtering'
    store.setState({ wanted: query, error: null })
    const work = async (context: Context): Promise<void> => {
      await until(selection, ({ drawn }) => drawn || signal.aborted)
      const order = await orderOf(query, context)
      store.setState({ query, order })
      if (order?.length && !keepsRow(order)) selection.select({ row: order[0] })
    }
    const fail = (error: unknown): void => {
      if (!signal.aborted)
        store.setState(({ query }) => ({ wanted: query, error: isAbort(error) ? null : messageOf(error) }))
    }
    await runTask(label, (context) => work(context).catch(fail), signal)
    return store.getState().query === query
  }

  const queryRows: RowOrder['queryRows'] = (change) =>
    run({ ...store.getState().wanted, ...change }, (order) => !change.sort && order.includes(selection.getState().row))

  function positionOf(row: number): number {
    const { order } = store.getState()
    if (!order) return row
    if (found?.row !== row || found.order !== order) found = { row, order, position: order.indexOf(row) }
    return found.position
  }

  // A row's figures are those after its edits.
  const stopFollowing = edits.subscribe(({ recipes, rules }, before) => {
    const { wanted } = store.getState()
    const hasChanged = (column: string): boolean =>
      recipes.get(column) !== before.recipes.get(column) || rules.get(column) !== before.rules.get(column)
    if (measuredColumns(wanted, fields).some(hasChanged)) void run(wanted, () => true)
  })

  lifetime.addEventListener('abort', () => {
    stopFollowing()
    found = null
    store.setState({ query: EVERY_ROW, order: null })
  })

  return {
    ...store,
    queryRows,
    restore(query, keepRow) {
      const { wanted } = store.getState()
      if ([query, wanted].some((one) => isFiltered(one) || one.sort)) void run(query, () => keepRow)
    },
    clearFilters: () => void queryRows({ filters: [], shape: null, only: null }),
    clearError: () => store.setState({ error: null }),
    showOnlyRows: (label, rows) =>
      void queryRows({ filters: [], shape: null, only: { label, rows: Uint32Array.from(new Set(rows)).sort() } }),
    async filteredRows() {
      await until(store, ({ query, wanted }) => query === wanted)
      const { query, order } = store.getState()
      if (!isFiltered(query)) return null
      return order!.toSorted()
    },
    positionOf,
    stepRow(by) {
      const { order } = store.getState()
      const count = order?.length ?? info.rows
      const { row } = selection.getState()
      const position = Math.min(Math.max(positionOf(row) + by, 0), count - 1)
      const next = order?.[position] ?? position
      if (count === 0 || next === row) return
      found = { row: next, order, position }
      selection.select({ row: next })
    },
  }
}
