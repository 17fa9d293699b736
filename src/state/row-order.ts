import { create } from 'zustand'
import { UserError } from '../core/errors.ts'
import { isFiltered, OPERATORS, type RowQuery } from '../jobs/table/query.ts'
import { call } from '../worker/client.ts'
import { addressPart } from './address.ts'
import { onDatasetChange, useDataset, useInfo } from './dataset.ts'
import { afterFirstPicture } from './first-picture.ts'
import { select, useSelection } from './selection.ts'
import { runTask } from './tasks.ts'

interface RowOrder {
  query: RowQuery
  /** The rows that the query lists, by position; null for all of them in the file's order. */
  order: Uint32Array | null
}

const EVERY_ROW: RowOrder = { query: { filters: [], shape: null, only: null, sort: null }, order: null }

export const useRowOrder = create<RowOrder>(() => EVERY_ROW)

/** The query that the worker is on, which replaces the store's once it is done. */
let pending: { query: RowQuery; controller: AbortController; done: Promise<unknown> } | null = null

/** Changes part of the query. A new sort goes to its first row, unless `keepRow`; so does a row that is filtered out. */
export function queryRows(change: Partial<RowQuery>, keepRow = !change.sort): void {
  const query = { ...(pending ?? useRowOrder.getState()).query, ...change }
  pending?.controller.abort()
  const controller = new AbortController()
  const done = runTask(
    change.sort ? 'Sorting' : 'Filtering',
    async (context) => {
      await afterFirstPicture()
      const order = await call('orderRows', query, context)
      useRowOrder.setState({ query, order })
      if (order?.length && !(keepRow && order.includes(useSelection.getState().row))) select({ row: order[0] })
    },
    controller.signal,
  ).then(() => pending?.controller === controller && (pending = null))
  pending = { query, controller, done }
}

export function clearFilters(): void {
  queryRows({ filters: [], shape: null, only: null })
}

/** Narrows the table and the gallery to these rows, under a label such as "Rows with NaN". */
export function showOnlyRows(label: string, rows: Iterable<number>): void {
  queryRows({ filters: [], shape: null, only: { label, rows: Uint32Array.from(new Set(rows)).sort() } })
}

export function useIsFiltered(): boolean {
  return useRowOrder(({ query }) => isFiltered(query))
}

/** The rows that pass the filter, ascending; null where there is no filter. */
export async function filteredRows(): Promise<Uint32Array | null> {
  while (pending) await pending.done
  const { query, order } = useRowOrder.getState()
  if (!isFiltered(query)) return null
  return query.sort ? call('orderRows', { ...query, sort: null }) : order!.slice()
}

export interface ListedRows {
  count: number
  order: Uint32Array | null
  /** Of the selected row; -1 where it is filtered out. */
  position: number
}

export function useListedRows(): ListedRows {
  const { rows } = useInfo()
  const order = useRowOrder((state) => state.order)
  const row = useSelection((state) => state.row)
  return { count: order?.length ?? rows, order, position: positionOf(row, order) }
}

/** Selects the row so many places on in the list, stopping at its ends. */
export function stepRow(by: number): void {
  const { order } = useRowOrder.getState()
  const count = order?.length ?? useDataset.getState().info!.rows
  const { row } = useSelection.getState()
  const position = Math.min(Math.max(positionOf(row, order) + by, 0), count - 1)
  const next = order?.[position] ?? position
  if (count === 0 || next === row) return
  found = { row: next, order, position }
  select({ row: next })
}

/** The last answer of `positionOf`, whose search of millions of rows is too slow for each key press. */
let found: { row: number; order: Uint32Array | null; position: number } | null = null

function positionOf(row: number, order: Uint32Array | null): number {
  if (!order) return row
  if (found?.row !== row || found.order !== order) found = { row, order, position: order.indexOf(row) }
  return found.position
}

onDatasetChange(() => {
  pending?.controller.abort()
  pending = found = null
  useRowOrder.setState(EVERY_ROW)
})

const MOST_LISTED_ROWS = 500

addressPart({
  subscribe: useRowOrder.subscribe,
  write(params) {
    const {
      filters: [filter],
      shape,
      only,
      sort,
    } = useRowOrder.getState().query
    const entries = {
      filter: filter?.field,
      'filter-op': filter?.operator,
      'filter-value': filter?.text,
      shape: shape?.shape,
      'shape-of': shape?.column,
      rows: only && only.rows.length <= MOST_LISTED_ROWS ? only.rows.join() : undefined,
      [sort?.descending ? 'sort-down' : 'sort']: sort?.field,
    }
    for (const [key, text] of Object.entries(entries)) if (text !== undefined) params.set(key, text)
  },
  read(params) {
    const [field, shape, rows] = [params.get('filter'), params.get('shape'), params.get('rows')]
    const sorted = params.get('sort') ?? params.get('sort-down')
    const operator = OPERATORS.find((known) => known === (params.get('filter-op') ?? '='))
    if (!operator) throw new UserError(`A filter's operator is one of: ${OPERATORS.join(', ')}`)
    if (rows && !/^\d+(,\d+)*$/.test(rows)) throw new UserError(`"${rows}" is not a list of rows`)
    const query: RowQuery = {
      filters: field === null ? [] : [{ field, operator, text: params.get('filter-value') ?? '' }],
      shape: shape ? { shape, column: params.get('shape-of') ?? useSelection.getState().column ?? '' } : null,
      only: rows ? { label: 'Linked rows', rows: Uint32Array.from(new Set(rows.split(',').map(Number))).sort() } : null,
      sort: sorted === null ? null : { field: sorted, descending: !params.has('sort') },
    }
    if (isFiltered(query) || query.sort) queryRows(query, params.has('row'))
  },
})
