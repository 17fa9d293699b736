import { create } from 'zustand'
import { isAbort, messageOf, UserError } from '../core/errors.ts'
import type { Layout } from '../core/tensor/tensor.ts'
import { formatCount, plural } from '../core/text/format.ts'
import type { Context } from '../formats/context.ts'
import { call } from '../worker/client.ts'
import { addressPart } from './address.ts'
import { onDatasetChange, useDataset } from './dataset.ts'
import { useFirstPicture } from './first-picture.ts'
import { showMessage } from './messages.ts'
import { runTask } from './tasks.ts'

/** A row that the worker has read: a layout, a null row (neither), or why it cannot be read. */
export interface LoadedRow {
  column: string
  row: number
  layout: Layout | null
  error: string | null
}

interface SelectionState {
  column: string | null
  row: number
  /** Trails `column` and `row` while they load, so that the views keep the previous row until then. */
  loaded: LoadedRow | null
}

export const useSelection = create<SelectionState>(() => ({ column: null, row: 0, loaded: null }))

let loading = new AbortController()

export function select(choice: { column?: string | null; row?: number }): void {
  useSelection.setState(choice)
  startLoading(load)
}

/** Reads a row number as the command line does: -1 is the last. */
export function parseRow(text: string, rows: number): number {
  const digits = text.replace(/[\s,_]/g, '')
  if (!/^-?\d+$/.test(digits)) throw new UserError(`"${text}" is not a row number`)
  const row = Number(digits) + (Number(digits) < 0 ? rows : 0)
  if (row < 0 || row >= rows) throw new UserError(`There is no row ${digits}: the ${plural(rows, 'row')} count from 0`)
  return row
}

function startLoading(work: (column: string, row: number, context: Context) => Promise<void>): void {
  const { column, row } = useSelection.getState()
  loading.abort()
  const { signal } = (loading = new AbortController())
  if (column === null || useDataset.getState().info?.rows === 0) return
  const fail = (error: unknown): void => {
    if (signal.aborted) return
    const { loaded } = useSelection.getState()
    // The user cancelled, so the row that is still on the screen is the selected one again.
    if (isAbort(error) && loaded) useSelection.setState({ column: loaded.column, row: loaded.row })
    else {
      const text = isAbort(error) ? 'Reading was cancelled. Choose the row to try again' : messageOf(error)
      useSelection.setState({ loaded: { column, row, layout: null, error: text } })
    }
  }
  void runTask(`Reading row ${formatCount(row)}`, (context) => work(column, row, context).catch(fail), signal)
}

async function load(column: string, row: number, context: Context): Promise<void> {
  const layout = await call('layout', { column, row }, context)
  useSelection.setState({ row, loaded: { column, row, layout, error: null } })
}

/** An empty stage is a poor first sight of a file, so null rows at its start are passed over. */
async function loadFirstTensor(column: string, _row: number, context: Context): Promise<void> {
  const { row, layout } = await call('firstTensor', { column }, context)
  useSelection.setState({ row, loaded: { column, row, layout, error: null } })
  if (row === 0) return
  const skipped = row === 1 ? 'Row 0 is' : `Rows 0 to ${formatCount(row - 1)} are`
  showMessage({ title: `Showing row ${formatCount(row)}`, text: `${skipped} null in ${column}.`, isNote: true })
}

/** Bounds the work that nobody asked for, where finding rows means inflating every page. */
const INDEXING_MS = 10_000
let indexing = new AbortController()

function startIndexing(): void {
  const { column } = useSelection.getState()
  indexing.abort()
  if (column === null || !useFirstPicture.getState().drawn) return
  const signal = AbortSignal.any([(indexing = new AbortController()).signal, AbortSignal.timeout(INDEXING_MS)])
  // Whatever fails here fails again, with a message, when its row is asked for.
  call('indexColumn', { column }, { signal }).catch(() => {})
}

useFirstPicture.subscribe(startIndexing)
useSelection.subscribe(({ column }, previous) => column !== previous.column && startIndexing())

onDatasetChange(() => {
  useSelection.setState({ column: useDataset.getState().firstColumn, row: 0, loaded: null })
  startLoading(loadFirstTensor)
})

addressPart({
  subscribe: useSelection.subscribe,
  write(params) {
    const { column, row } = useSelection.getState()
    if (column !== null) params.set('column', column)
    if (useDataset.getState().info!.rows > 1) params.set('row', String(row))
  },
  read(params) {
    const { columns, rows } = useDataset.getState().info!
    const [column, row] = [params.get('column'), params.get('row')]
    const isKnown = columns.some(({ name }) => name === column)
    if (isKnown) select({ column })
    if (row !== null) select({ row: parseRow(row, rows) })
    if (column !== null && !isKnown) throw new UserError(`The file has no tensor column "${column}"`)
  },
})
