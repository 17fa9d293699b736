import { LRUCache } from 'lru-cache'
import { createStore } from 'zustand/vanilla'
import { isProblem } from '../../core/doctor/finding.ts'
import { droppedEdits } from '../../core/recipe/dropped.ts'
import { readingFirst } from '../../core/recipe/reading.ts'
import type { Recipe, Rule } from '../../core/recipe/recipe.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { DrawnExhibit, Picture } from '../../jobs/overview/exhibits.ts'
import type { Fix } from '../../jobs/scan/repairs.ts'
import type { ColumnOverview } from '../../jobs/scan/report.ts'
import { joinFixes, withTwins } from '../../jobs/scan/twins.ts'
import type { Watched } from '../store.ts'
import { appliedRecipe, columnEditsOf } from './edited.ts'
import type { Edits, EditsState } from './edits.ts'
import { mended } from './fixes.ts'
import type { RowOrder } from './row-order.ts'
import type { Scan, ScanState } from './scan.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'
import { createWishQueue, type WishQueue } from './wish-queue.ts'

/** With more columns than this, even a small collection is sampled only for the Overview. */
const EAGER_COLUMNS = 12
const PICTURES_AT_ONCE = 6

export interface FindingsState {
  /** The columns whose banner the user has closed. */
  dismissed: readonly string[]
  /** The last fix to be previewed. It is on show while the edits hold this `preview`. */
  previewed: { fix: Recipe; preview: EditsState['preview'] } | null
}

/** What the user does with the scan's findings in one data set. A fix acts on the rows as the scan saw them. */
export interface Findings extends Watched<FindingsState> {
  /** Of any split. `edits` are the summary's, as JSON. */
  pictures: WishQueue<{ edits: string; picture: Picture; size: number }, DrawnExhibit>
  /** Reads all columns of all splits, then narrows the table and the gallery to the selected column's faulty rows. */
  checkEveryRow: () => Promise<void>
  dismissBanner: (column: string) => void
  /** `row` is for a recipe that fits only that row; its preview ends when another is chosen. */
  previewFix: (column: string, fix: Recipe, row?: number) => void
  /** To every row of the column. */
  applyRecipe: (column: string, fix: Recipe) => void
  /** Also in the other splits that need the very same. */
  applyFix: (fix: Fix) => void
  /** As one step. */
  applyFixes: (fixes: Fix[]) => void
}

/** Also where it is stale. */
export function reportIn({ result }: ScanState, dataset: string, column: string | null): ColumnOverview | null {
  const report = result?.report.datasets.find(({ name }) => name === dataset)
  return report?.columns.find(({ name }) => name === column) ?? null
}

export function createFindings(
  scope: Scope,
  selection: SelectionStore,
  edits: Edits,
  rowOrder: RowOrder,
  scan: Scan,
): Findings {
  const { info, source, call, showMessage } = scope
  const store = createStore<FindingsState>(() => ({ dismissed: [], previewed: null }))
  let previewsOneRow = false

  const withRules = (column: string, rules: Rule[]): ColumnEdit =>
    readingFirst(
      appliedRecipe(edits.getState(), column),
      mended(columnEditsOf(edits.getState()), scan.getState().result!, column, rules),
    )

  function apply(rules: [column: string, rules: Rule[]][]): void {
    if (scan.getState().isStale) return
    const before = edits.getState()
    const fixed = rules.map(([column, own]) => withRules(column, own))
    edits.setColumns([...columnEditsOf(before), ...fixed])
    for (const { column, recipe, rules: after = [] } of fixed) {
      const earlier = appliedRecipe(before, column)
      const dropped = !after.some((rule) => rule.recipe === earlier) && droppedEdits(earlier, recipe)
      if (dropped) showMessage({ title: `Earlier edits of ${column} were dropped`, text: dropped, isNote: true })
    }
  }

  function applyFixes(fixes: Fix[]): void {
    const { report } = scan.getState().result!
    apply(joinFixes(report, fixes).map(({ column, rules }) => [column, rules]))
  }

  selection.subscribe(({ column, row, drawn }, before) => {
    const hasLeft = column !== before.column || (previewsOneRow && row !== before.row)
    if (hasLeft && edits.getState().preview?.of === 'fix') edits.setPreview(null)
    if (!drawn || column === null || (before.drawn && column === before.column)) return
    scan.glimpse(source.member.name, column)
    if (scan.isSmall && info.columns.length <= EAGER_COLUMNS) scan.sample(source.member.name)
  })

  const pictures: Findings['pictures'] = createWishQueue(scope, {
    cache: new LRUCache<string, DrawnExhibit>({ max: 256 }),
    pick: (waiting) => waiting.filter((wish) => wish.edits === waiting[0].edits).slice(0, PICTURES_AT_ONCE),
    fetch(wishes, signal) {
      const wanted = wishes.map(({ picture, size }) => ({ picture, size }))
      const through = JSON.parse(wishes[0].edits) as ColumnEdit[]
      return call('drawExhibits', { scan: scan.id, edits: through, pictures: wanted }, { signal })
    },
    failure: (error) => ({ text: '!', error, isUnread: true }),
    isFailure: (thumbnail) => 'isUnread' in thumbnail,
  })

  return {
    ...store,
    pictures,
    async checkEveryRow() {
      if (!(await scan.checkEveryRow())) return
      const { findings = [] } = reportIn(scan.getState(), source.member.name, selection.getState().column) ?? {}
      const found = findings.filter((finding) => finding.rows && isProblem(finding))
      const label = found.length === 1 ? found[0].title : 'Rows with problems'
      if (found.length > 0)
        rowOrder.showOnlyRows(
          label,
          found.flatMap(({ rows }) => rows!),
        )
    },
    dismissBanner(column) {
      store.setState(({ dismissed }) => ({ dismissed: [...dismissed, column] }))
      edits.setPreview(null)
    },
    previewFix(column, fix, row) {
      if (scan.getState().isStale) return
      if (row !== undefined) selection.select({ row })
      previewsOneRow = row !== undefined
      const preview = { ...withRules(column, [{ rows: {}, recipe: fix }]), of: 'fix' } as const
      store.setState({ previewed: { fix, preview } })
      edits.setPreview(preview)
    },
    applyRecipe: (column, recipe) => apply([[column, [{ rows: {}, recipe }]]]),
    applyFix: (fix) => applyFixes(withTwins(scan.getState().result!.report, fix)),
    applyFixes,
  }
}
