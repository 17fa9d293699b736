import { createStore, type StoreApi } from 'zustand/vanilla'
import { IMAGENET } from '../../core/recipe/scalings.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { CallRequest } from '../../worker/calls/index.ts'
import type { Opened } from '../../worker/calls/open.ts'
import { decodeView, encodeView } from '../address/view.ts'
import { keptWork } from '../app/kept-work.ts'
import type { Source } from '../app/source.ts'
import { anyOf } from '../store.ts'
import { fitUnrelatedColumns } from './camera-owner.ts'
import { type Cells, createCells } from './cells.ts'
import { createDiff, type Diff } from './diff.ts'
import { createDisplay, type DisplayStore } from './display.ts'
import { type ChosenNormalisation, createEditor, type EditorStore } from './editor.ts'
import { columnEditsOf, withoutNumbered } from './edited.ts'
import type { Edits } from './edits.ts'
import { defaultOptions, type ExportOptions } from './export-options.ts'
import { createExportRun, type ExportRunner } from './export-run.ts'
import { createFinder, type Finder } from './finder.ts'
import { createFindings, type Findings } from './findings.ts'
import { previewFlatPictures } from './first-sight.ts'
import { createOverview, type OverviewStore } from './overview.ts'
import { createReach, type Reach } from './reach.ts'
import { createRowOrder, type RowOrder } from './row-order.ts'
import { createScan, type Scan } from './scan.ts'
import type { Scope, Services } from './scope.ts'
import { createSelection, type SelectionStore } from './selection.ts'
import { createShown, type ShownStore } from './shown.ts'
import { createTarget, type Target } from './target.ts'
import { createTimeline, type Timeline } from './timeline.ts'

/** What the user points at, as offsets into the row's flat elements: a pixel's channels, or one cell of the strip. */
type Pointed = { from: 'picture' | 'strip'; elements: number[] } | null

interface Offer {
  edits: ColumnEdit[] | null
  /** Whether rules that name rows by number were kept back, since they were made for the other file. */
  isPartial?: boolean
}

const EDITS_ARE_BACK = { title: 'Your earlier edits are back', text: 'Undo shows the data as stored.', isNote: true }

/** The page's state for one data set. Tensor data never enters it. */
export interface DatasetState extends Scope {
  selection: SelectionStore
  /** Shared with the other splits of its collection. */
  edits: Edits
  /** Shared likewise, as is the next. */
  scan: Scan
  normalisation: StoreApi<ChosenNormalisation>
  overview: OverviewStore
  diff: Diff
  reach: Reach
  target: Target
  editor: EditorStore
  shown: ShownStore
  display: DisplayStore
  timeline: Timeline
  finder: Finder
  rowOrder: RowOrder
  findings: Findings
  cells: Cells
  exportOptions: StoreApi<ExportOptions>
  exportRun: ExportRunner
  pointer: StoreApi<{ pointed: Pointed }>
  /** Edits that were made for another file of this name, until the user takes or declines them. */
  offer: StoreApi<Offer>
  offerEdits(view: URLSearchParams): void
  savedView(): URLSearchParams
  onViewChange(listener: () => void): () => void
  /** Starts to show a view, or else the one from before a reload. Edits that were made in this tab stay, unless it `overrides` them. */
  restore(view: URLSearchParams | undefined, overrides: boolean): void
  /** Reads again whatever could not be read, as when a connection has dropped. */
  retry: () => void
  /** For when its workspace leaves the screen. */
  endPreviews: () => void
  /** Ends all its work and closes it in the worker. Its view can still be saved. */
  dispose(): void
}

/** `earlier` are the data sets that this tab has shown. */
export function createDataset(
  services: Services,
  opened: Opened & { id: number; source: Source },
  edits: Edits,
  earlier: DatasetState[],
): DatasetState {
  const lifetime = new AbortController()
  const scope = scopeOf(services, opened, lifetime.signal)
  const scan = earlier.find((other) => sharesScan(other, scope, edits))?.scan ?? createScan(services, scope, edits)
  scan.join(scope)
  const selection = createSelection(scope)
  const overview = createOverview(scope, selection, scan)
  const reach = createReach(scope)
  const target = createTarget(scope, selection, edits, reach)
  const editor = createEditor(scope, selection, edits, reach, target)
  const display = createDisplay(edits)
  const shown = createShown(scope, selection, edits, reach)
  const handOverCamera = fitUnrelatedColumns(selection, shown, display)
  const timeline = createTimeline(scope, selection, display)
  const rowOrder = createRowOrder(scope, selection, edits, scan)
  const diff = createDiff(services, scope, { selection, edits, rowOrder }, earlier.at(0)?.diff)
  const findings = createFindings(scope, selection, edits, rowOrder, scan)
  const cells = createCells(scope, selection)
  previewFlatPictures(scope, { selection, edits, scan, findings, display })
  const offer = createStore<Offer>(() => ({ edits: null }))
  const kept = keptWork(scope.shell, scope.source)

  return {
    ...scope,
    selection,
    edits,
    scan,
    overview,
    diff,
    reach,
    target,
    editor,
    normalisation:
      earlier.find((other) => other.edits === edits)?.normalisation ??
      createStore<ChosenNormalisation>(() => kept.latest?.normalisation ?? { kind: 'imagenet', ...IMAGENET }),
    shown,
    display,
    timeline,
    finder: createFinder(scope, shown, display),
    rowOrder,
    findings,
    cells,
    exportOptions: createStore<ExportOptions>(() => ({
      ...defaultOptions(scope),
      ...kept.own?.options,
      types: new Map(kept.own?.types),
    })),
    exportRun: createExportRun(scope),
    pointer: createStore<{ pointed: Pointed }>(() => ({ pointed: null })),
    offer,
    offerEdits(params) {
      const earlier = decodeView(params, opened).view
      const isHere = ({ column }: ColumnEdit): boolean => opened.info.columns.some(({ name }) => name === column)
      const fitting = columnEditsOf(withoutNumbered(earlier)).filter(isHere)
      const isPartial = [...earlier.rules.values()].flat().some(({ rows }) => rows.at)
      offer.setState({ edits: fitting.length > 0 ? fitting : null, isPartial })
    },
    savedView() {
      const { column, row } = selection.getState()
      return encodeView({
        ...edits.getState(),
        column,
        row: opened.info.rows > 1 ? row : null,
        query: rowOrder.getState().wanted,
        display: display.getState(),
        time: timeline.saved(),
        overview: overview.getState(),
        diff: diff.getState(),
      })
    },
    onViewChange(listener) {
      const stops = [selection, edits, rowOrder, display, timeline, overview, diff].map((store) =>
        store.subscribe(listener),
      )
      return () => stops.forEach((stop) => stop())
    },
    restore(params, overrides) {
      const { view, problems } = decodeView(params ?? new URLSearchParams(kept.own?.view), opened)
      const { past, future } = edits.getState()
      if (overrides) edits.change(view)
      else if (past.length + future.length === 0) {
        edits.change(kept.latest ? decodeView(new URLSearchParams(kept.latest.view), opened).view : view)
        if (!params && edits.getState().past.length > 0) scope.showMessage(EDITS_ARE_BACK)
      }
      display.setState(view.display)
      selection.start(view.column, view.row)
      handOverCamera()
      timeline.restore(view.time, view.row !== null)
      overview.setState(view.overview)
      rowOrder.restore(view.query, view.row !== null)
      diff.restore(params ? view.diff : null, view.row !== null)
      if (problems.length > 0)
        scope.showMessage({ title: 'Part of the address was left out', text: problems.join('. ') })
    },
    retry: () => scope.retries.setState((count) => count + 1),
    endPreviews() {
      editor.discard()
      edits.setPreview(null)
    },
    dispose() {
      if (lifetime.signal.aborted) return
      lifetime.abort()
      cells.forget()
      services.call('close', { dataset: opened.id }).catch(() => {})
    },
  }
}

function sharesScan(other: DatasetState, { source }: Scope, edits: Edits): boolean {
  const isKin = other.edits === edits && other.source.collection === source.collection
  return isKin && !other.signal.aborted && other.scan.members.some(({ name }) => name === source.member.name)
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
    retries: createStore(() => 0),
    call: (name, request, context) =>
      call(name, { ...request, dataset: opened.id } as CallRequest<typeof name>, {
        ...context,
        signal: anyOf(signal, context?.signal),
      }),
    runTask: (label, work, own) => activity.runTask(label, work, anyOf(signal, own)),
    showMessage: activity.showMessage,
  }
}
