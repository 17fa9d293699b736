import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import { droppedEdits } from '../../core/recipe/dropped.ts'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import type { ColumnReport } from '../../jobs/scan/check.ts'
import { newestWins, type Watched } from '../store.ts'
import { appliedRecipe, type Edits } from './edits.ts'
import type { RowOrder } from './row-order.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'
import { tryPlan } from './shown.ts'

/** Other columns than the selected one get their badges only where reading them all costs little. */
const EAGER_BYTES = 32 * 2 ** 20
const EAGER_COLUMNS = 12

export type Outcome = { report: ColumnReport } | { error: string }

export interface FindingsState {
  /** By column name; absent until the column's sample has been looked at. */
  outcomes: ReadonlyMap<string, Outcome>
  /** The column whose every row is being checked. */
  checking: string | null
  /** The columns whose banner the user has closed. */
  dismissed: readonly string[]
}

export interface Findings extends Watched<FindingsState> {
  /** Streams the whole column, then narrows the table and the gallery to the rows found. */
  checkEveryRow: (column: string) => Promise<void>
  dismissBanner: (column: string) => void
  /** `row` is for a recipe that fits only that row; its preview ends when another is chosen. */
  previewFix: (column: string, fix: Recipe, row?: number) => void
  applyFix: (column: string, fix: Recipe) => void
  retry(): void
}

export function createFindings(scope: Scope, selection: SelectionStore, edits: Edits, rowOrder: RowOrder): Findings {
  const { info, call, runTask, showMessage } = scope
  const store = createStore<FindingsState>(() => ({ outcomes: new Map(), checking: null, dismissed: [] }))
  const nextSample = newestWins(scope.signal)
  const eager = info.bytes <= EAGER_BYTES ? info.columns.slice(0, EAGER_COLUMNS).map(({ name }) => name) : []
  let sampling: string | undefined
  let previewsOneRow = false

  function record(column: string, outcome: Outcome): void {
    store.setState(({ outcomes }) => ({ outcomes: new Map(outcomes).set(column, outcome) }))
    sampleNext()
  }

  /** Samples one column at a time, the selected one first. */
  function sampleNext(): void {
    const { column: selected, drawn } = selection.getState()
    const wanted = selected !== null && drawn ? [selected, ...eager] : []
    const column = wanted.find((name) => !store.getState().outcomes.has(name))
    if (column === sampling) return
    const signal = nextSample()
    sampling = column
    if (column === undefined) return
    call('checkSample', { column }, { signal }).then(
      (report) => record(column, { report }),
      (error: unknown) => isAbort(error) || record(column, { error: messageOf(error) }),
    )
  }

  /** Crops, flips and orders stay where they go by names that the fix keeps. An index would now mean another dimension. */
  function withFix(column: string, fix: Recipe): Recipe {
    const applied = appliedRecipe(edits.getState(), column)
    const whole = { ...applied, ...readingOf({}), ...fix }
    const { take = [], flip = [], to = [] } = applied
    const dims = [...take.map(({ dim }) => dim), ...flip, ...to]
    const layout = selection.getState().loaded?.layout
    const fits =
      dims.length === 0 || (layout && dims.every((dim) => typeof dim === 'string') && tryPlan(layout, whole).plan)
    return fits ? whole : { ...whole, take: undefined, flip: undefined, to: undefined, keepLogical: undefined, ...fix }
  }

  selection.subscribe(({ column, row }, before) => {
    const hasLeft = column !== before.column || (previewsOneRow && row !== before.row)
    if (hasLeft && edits.getState().preview?.of === 'fix') edits.setPreview(null)
    sampleNext()
  })

  return {
    ...store,
    async checkEveryRow(column) {
      store.setState({ checking: column })
      const report = await runTask('Checking every row', (context) => call('checkAll', { column }, context))
      store.setState({ checking: null })
      if (!report) return
      record(column, { report })
      const found = report.findings.filter(({ rows }) => rows)
      const label = found.length === 1 ? found[0].title : 'Rows with findings'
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
      if (row !== undefined) selection.select({ row })
      previewsOneRow = row !== undefined
      edits.setPreview({ column, recipe: withFix(column, fix), of: 'fix' })
    },
    applyFix(column, fix) {
      const recipe = withFix(column, fix)
      const dropped = droppedEdits(appliedRecipe(edits.getState(), column), recipe)
      edits.setRecipe(column, recipe)
      if (dropped) showMessage({ title: `Earlier edits of ${column} were dropped`, text: dropped, isNote: true })
    },
    retry() {
      store.setState(({ outcomes }) => ({
        outcomes: new Map([...outcomes].filter(([, outcome]) => 'report' in outcome)),
      }))
      sampleNext()
    },
  }
}

/** The part of a recipe that gives the bytes their meaning. */
function readingOf({ skipBytes, asDtype, as, strides, offset, permutation }: Recipe): Recipe {
  return { skipBytes, asDtype, as, strides, offset, permutation }
}

/** Whether two recipes give the bytes one meaning, whatever they go on to do with them. */
export function readAlike(a: Recipe, b: Recipe): boolean {
  return sameItems(recipeToFlags(readingOf(a)), recipeToFlags(readingOf(b)))
}
