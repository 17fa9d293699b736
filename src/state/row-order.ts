import { create } from 'zustand'
import { onDatasetChange } from './dataset.ts'

export type RowList = Float64Array | Uint32Array

export const useRowOrder = create<{ only: { label: string; rows: RowList } | null }>(() => ({ only: null }))

/** Narrows the table and the gallery to these rows, under a label such as "Rows with NaN". */
export function showOnlyRows(label: string, rows: Iterable<number>): void {
  useRowOrder.setState({ only: { label, rows: Float64Array.from(new Set(rows)).sort() } })
}

/** Whether some rows are filtered out. */
export function useIsFiltered(): boolean {
  return useRowOrder((state) => state.only !== null)
}

/** The rows that pass the filter, ascending; null where there is no filter. */
export async function filteredRows(): Promise<RowList | null> {
  return useRowOrder.getState().only?.rows ?? null
}

onDatasetChange(() => useRowOrder.setState({ only: null }))
