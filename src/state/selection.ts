import { create } from 'zustand'
import { isAbort, messageOf } from '../core/errors.ts'
import type { Layout } from '../core/tensor.ts'
import { call } from '../worker/client.ts'
import { onDatasetChange } from './dataset.ts'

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
  const { column, row } = useSelection.getState()
  loading.abort()
  loading = new AbortController()
  if (column === null) return
  call('layout', { column, row }, { signal: loading.signal }).then(
    (layout) => useSelection.setState({ loaded: { column, row, layout, error: null } }),
    (error: unknown) =>
      isAbort(error) || useSelection.setState({ loaded: { column, row, layout: null, error: messageOf(error) } }),
  )
}

onDatasetChange((info) => {
  useSelection.setState({ loaded: null })
  select({ column: info?.columns[0]?.name ?? null, row: 0 })
})
