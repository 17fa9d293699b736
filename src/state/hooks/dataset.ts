import { createContext, use, useMemo } from 'react'
import { useStore } from 'zustand'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Look } from '../../core/render/look.ts'
import { type Roles, rolesFor } from '../../core/render/roles.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import type { ColumnOverview } from '../../jobs/scan/report.ts'
import { isFiltered } from '../../jobs/table/query.ts'
import type { DatasetState } from '../dataset/dataset.ts'
import { lookOf } from '../dataset/display.ts'
import { reportIn } from '../dataset/findings.ts'
import type { Watched } from '../store.ts'

export const DatasetContext = createContext<DatasetState | null>(null)

/** The data set that this part of the page shows. */
export function useDataset(): DatasetState {
  return use(DatasetContext)!
}

export function useInfo(): DatasetInfo {
  return useDataset().info
}

/** Renders again when the part that is picked changes; without `pick`, when anything does. */
function hookFor<State>(storeOf: (dataset: DatasetState) => Watched<State>) {
  return function usePart<Part = State>(pick = (state: State) => state as unknown as Part): Part {
    return useStore(storeOf(useDataset()), pick)
  }
}

export const useSelection = hookFor(({ selection }) => selection)
export const useEdits = hookFor(({ edits }) => edits)
export const useShown = hookFor(({ shown }) => shown)
export const useDisplay = hookFor(({ display }) => display)
export const useRowOrder = hookFor(({ rowOrder }) => rowOrder)
export const useFindings = hookFor(({ findings }) => findings)
export const useScan = hookFor(({ scan }) => scan)
export const useOverview = hookFor(({ overview }) => overview)
export const useDiff = hookFor(({ diff }) => diff)
export const useTarget = hookFor(({ target }) => target)
export const usePointer = hookFor(({ pointer }) => pointer)
export const useExportOptions = hookFor(({ exportOptions }) => exportOptions)
export const useExportRun = hookFor(({ exportRun }) => exportRun)

export function useLook(column: string | undefined): Look {
  return useDisplay((state) => lookOf(state, column))
}

/** A role for each logical dimension of the plan on show; none where there is no such plan. */
export function useRoles(): Roles {
  const shown = useShown((state) => state.shown)
  const chosen = useLook(shown?.column).roles
  return useMemo(() => (shown ? rolesFor(shown.plan, chosen) : { roles: [], guessed: false }), [shown, chosen])
}

export function useIsFiltered(): boolean {
  return useRowOrder(({ query }) => isFiltered(query))
}

/** `position` is that of the selected row; -1 where it is filtered out. */
export function useListedRows(): { count: number; order: Uint32Array | null; position: number } {
  const { info, rowOrder } = useDataset()
  const order = useRowOrder((state) => state.order)
  const row = useSelection((state) => state.row)
  const position = useRowOrder(() => rowOrder.positionOf(row))
  return { count: order?.length ?? info.rows, order, position }
}

/** Of this data set. Null until the column has been looked at as it now is. */
export function useReport(column: string | null): ColumnOverview | null {
  const { name } = useDataset().source.member
  return useScan((state) => (column !== null && state.changed.has(column) ? null : reportIn(state, name, column)))
}

export function useIsPreviewed(column: string, fix: Recipe | undefined): boolean {
  const previewed = useFindings((state) => state.previewed)
  const preview = useEdits((state) => state.preview)
  return (
    preview?.column === column &&
    preview === previewed?.preview &&
    JSON.stringify(previewed.fix) === JSON.stringify(fix)
  )
}
