import { createStore, type StoreApi } from 'zustand/vanilla'
import type { CallRequest } from '../../worker/calls/index.ts'
import type { Opened } from '../../worker/calls/open.ts'
import { decodeView, encodeView } from '../address/view.ts'
import type { Source } from '../app/source.ts'
import { anyOf } from '../store.ts'
import { type Cells, createCells } from './cells.ts'
import { createDisplay, type DisplayStore } from './display.ts'
import { createEditor, type EditorStore } from './editor.ts'
import type { Edits, Recipes } from './edits.ts'
import { createExportOptions, type ExportOptions } from './export-options.ts'
import { createExportRun, type ExportRunner } from './export-run.ts'
import { createFindings, type Findings } from './findings.ts'
import { createRowOrder, type RowOrder } from './row-order.ts'
import type { Scope, Services } from './scope.ts'
import { createSelection, type SelectionStore } from './selection.ts'
import { createShown, type ShownStore } from './shown.ts'

/** What the user points at, as offsets into the row's flat elements: a pixel's channels, or one cell of the strip. */
type Pointed = { from: 'picture' | 'strip'; elements: number[] } | null

/** The page's state for one data set. Tensor data never enters it. */
export interface DatasetState extends Scope {
  selection: SelectionStore
  /** Shared with the other splits of its collection. */
  edits: Edits
  editor: EditorStore
  shown: ShownStore
  display: DisplayStore
  rowOrder: RowOrder
  findings: Findings
  cells: Cells
  exportOptions: StoreApi<ExportOptions>
  exportRun: ExportRunner
  pointer: StoreApi<{ pointed: Pointed }>
  /** Edits that were made for another file of this name, until the user takes or declines them. */
  offer: StoreApi<{ recipes: Recipes | null }>
  offerEdits(view: URLSearchParams): void
  savedView(): URLSearchParams
  onViewChange(listener: () => void): () => void
  /** Starts to show a view. Edits that were made in this tab stay, unless it `overrides` them. */
  restore(view: URLSearchParams | undefined, overrides: boolean): void
  /** Reads again whatever could not be read, as when a connection has dropped. */
  retry: () => void
  /** It leaves the screen, and may come back. */
  leave(): void
  /** Ends all its work and closes it in the worker. Its view can still be saved. */
  dispose(): void
}

export function createDataset(
  services: Services,
  opened: Opened & { id: number; source: Source },
  edits: Edits,
): DatasetState {
  const lifetime = new AbortController()
  const scope = scopeOf(services, opened, lifetime.signal)
  const selection = createSelection(scope)
  const editor = createEditor(scope, selection, edits)
  const display = createDisplay(edits)
  const rowOrder = createRowOrder(scope, selection)
  const findings = createFindings(scope, selection, edits, rowOrder)
  const cells = createCells(scope, selection)
  const offer = createStore<{ recipes: Recipes | null }>(() => ({ recipes: null }))

  return {
    ...scope,
    selection,
    edits,
    editor,
    shown: createShown(scope, selection, edits),
    display,
    rowOrder,
    findings,
    cells,
    exportOptions: createExportOptions(scope),
    exportRun: createExportRun(scope),
    pointer: createStore<{ pointed: Pointed }>(() => ({ pointed: null })),
    offer,
    offerEdits(params) {
      const earlier = [...decodeView(params, opened).view.recipes]
      const fitting = earlier.filter(([column]) => opened.info.columns.some(({ name }) => name === column))
      offer.setState({ recipes: fitting.length > 0 ? new Map(fitting) : null })
    },
    savedView() {
      const { column, row } = selection.getState()
      return encodeView({
        column,
        row: opened.info.rows > 1 ? row : null,
        recipes: edits.getState().recipes,
        query: rowOrder.getState().wanted,
        display: display.getState(),
      })
    },
    onViewChange(listener) {
      const stops = [selection, edits, rowOrder, display].map((store) => store.subscribe(listener))
      return () => stops.forEach((stop) => stop())
    },
    restore(params, overrides) {
      const { view, problems } = decodeView(params ?? new URLSearchParams(), opened)
      const { past, future } = edits.getState()
      if (overrides || past.length + future.length === 0) edits.setRecipes(view.recipes)
      display.setState(view.display)
      selection.start(view.column, view.row)
      rowOrder.restore(view.query, view.row !== null)
      if (problems.length > 0)
        scope.showMessage({ title: 'Part of the address was left out', text: problems.join('. ') })
    },
    retry() {
      if (selection.getState().loaded?.error) selection.select({})
      findings.retry()
      cells.retry()
    },
    leave() {
      editor.discard()
      edits.setPreview(null)
      cells.forget()
    },
    dispose() {
      if (lifetime.signal.aborted) return
      lifetime.abort()
      cells.forget()
      services.call('close', { dataset: opened.id }).catch(() => {})
    },
  }
}

function scopeOf(
  { shell, call, activity }: Services,
  opened: Opened & { id: number; source: Source },
  signal: AbortSignal,
): Scope {
  return {
    ...opened,
    shell,
    signal,
    call: (name, request, context) =>
      call(name, { ...request, dataset: opened.id } as CallRequest<typeof name>, {
        ...context,
        signal: anyOf(signal, context?.signal),
      }),
    runTask: (label, work, own) => activity.runTask(label, work, anyOf(signal, own)),
    showMessage: activity.showMessage,
  }
}
