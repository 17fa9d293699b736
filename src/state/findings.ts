import { create } from 'zustand'
import { isAbort, messageOf } from '../core/errors.ts'
import { recipeToFlags } from '../core/recipe/flags.ts'
import type { Recipe } from '../core/recipe/recipe.ts'
import { sameItems } from '../core/tensor/tensor.ts'
import type { ColumnReport } from '../jobs/scan/check.ts'
import { call } from '../worker/client.ts'
import { onDatasetChange, useDataset } from './dataset.ts'
import { useFirstPicture } from './first-picture.ts'
import { showMessage } from './messages.ts'
import { tryPlan } from './plan.ts'
import { setPreview, setRecipe, useRecipes } from './recipes.ts'
import { showOnlyRows } from './row-order.ts'
import { select, useSelection } from './selection.ts'
import { runTask } from './tasks.ts'

/** Other columns than the selected one get their badges only where reading them all costs little. */
const EAGER_BYTES = 32 * 2 ** 20
const EAGER_COLUMNS = 12

export type Outcome = { report: ColumnReport } | { error: string }

interface FindingsState {
  /** By column name; absent until the column's sample has been looked at. */
  outcomes: ReadonlyMap<string, Outcome>
  /** The column whose every row is being checked. */
  checking: string | null
  /** The columns whose banner the user has closed. */
  dismissed: readonly string[]
}

const initial: FindingsState = { outcomes: new Map(), checking: null, dismissed: [] }

export const useFindings = create<FindingsState>(() => initial)

export function useReport(column: string | null): ColumnReport | null {
  const outcome = useFindings(({ outcomes }) => (column === null ? undefined : outcomes.get(column)))
  return outcome && 'report' in outcome ? outcome.report : null
}

let lifetime = new AbortController()
let sampling: { column: string; controller: AbortController } | null = null

function record(column: string, outcome: Outcome): void {
  useFindings.setState(({ outcomes }) => ({ outcomes: new Map(outcomes).set(column, outcome) }))
}

function nextColumn(): string | undefined {
  const [{ info }, { outcomes }, { column }] = [useDataset.getState(), useFindings.getState(), useSelection.getState()]
  if (!info || column === null || !useFirstPicture.getState().drawn) return undefined
  const others = info.bytes <= EAGER_BYTES ? info.columns.slice(0, EAGER_COLUMNS).map(({ name }) => name) : []
  return [column, ...others].find((name) => !outcomes.has(name))
}

/** Samples one column at a time, the selected one first. */
function sampleNext(): void {
  const column = nextColumn()
  if (column === sampling?.column) return
  sampling?.controller.abort()
  sampling = column === undefined ? null : { column, controller: new AbortController() }
  if (!sampling) return
  const { signal } = sampling.controller
  const settle = (outcome: Outcome): void => {
    if (signal.aborted) return
    record(column!, outcome)
    sampleNext()
  }
  call('checkSample', { column: sampling.column }, { signal }).then(
    (report) => settle({ report }),
    (error: unknown) => isAbort(error) || settle({ error: messageOf(error) }),
  )
}

/** Streams the whole column, then narrows the table and the gallery to the rows found. */
export async function checkEveryRow(column: string): Promise<void> {
  const { signal } = lifetime
  useFindings.setState({ checking: column })
  const report = await runTask('Checking every row', (context) => call('checkAll', { column }, context), signal)
  if (signal.aborted) return
  useFindings.setState({ checking: null })
  if (!report) return
  record(column, { report })
  sampleNext()
  const found = report.findings.filter(({ rows }) => rows)
  if (found.length === 0) return
  const label = found.length === 1 ? found[0].title : 'Rows with findings'
  showOnlyRows(
    label,
    found.flatMap(({ rows }) => rows!),
  )
}

export function dismissBanner(column: string): void {
  useFindings.setState(({ dismissed }) => ({ dismissed: [...dismissed, column] }))
  setPreview(null)
}

/** Whether two recipes give the bytes one meaning, whatever they go on to do with them. */
function readAlike(a: Recipe, b: Recipe): boolean {
  const flags = ({ asDtype, as, strides, offset, permutation }: Recipe): string[] =>
    recipeToFlags({ asDtype, as, strides, offset, permutation })
  return sameItems(flags(a), flags(b))
}

export function useIsApplied(column: string, fix: Recipe): boolean {
  return useRecipes(({ recipes }) => readAlike(recipes.get(column) ?? {}, fix))
}

export function useIsPreviewed(column: string, fix: Recipe): boolean {
  return useRecipes(({ preview }) => preview?.column === column && readAlike(preview.recipe, fix))
}

let previewsOneRow = false

/** `row` is for a recipe that fits only that row; its preview ends when another is chosen. */
export function previewFix(column: string, recipe: Recipe, row?: number): void {
  if (row !== undefined) select({ row })
  previewsOneRow = row !== undefined
  setPreview({ column, recipe })
}

/** Crops, flips and orders stay where they go by names that the fix keeps. An index would now mean another dimension. */
export function applyFix(column: string, fix: Recipe): void {
  const { take, flip, to, keepLogical, cast } = useRecipes.getState().recipes.get(column) ?? {}
  const dims = [...(take ?? []).map(({ dim }) => dim), ...(flip ?? []), ...(to ?? [])]
  const layout = useSelection.getState().loaded?.layout
  const whole = { ...fix, take, flip, to, keepLogical, cast }
  const fits =
    dims.length === 0 || (layout && dims.every((dim) => typeof dim === 'string') && tryPlan(layout, whole).plan)
  setRecipe(column, fits ? whole : { ...fix, cast })
  if (fits) return
  const text = 'Its crops, flips and order were for dimensions that the fix replaces. Undo brings them back.'
  showMessage({ title: `The earlier edits of ${column} were dropped`, text, isNote: true })
}

useFirstPicture.subscribe(sampleNext)
useSelection.subscribe(({ column, row }, previous) => {
  const hasLeft = column !== previous.column || (previewsOneRow && row !== previous.row)
  if (hasLeft && useRecipes.getState().preview) setPreview(null)
  sampleNext()
})
onDatasetChange(() => {
  lifetime.abort()
  lifetime = new AbortController()
  sampling?.controller.abort()
  sampling = null
  useFindings.setState(initial)
})
