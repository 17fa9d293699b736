import type { MouseEvent } from 'react'
import { rangesOfRows } from '../../core/recipe/ranges.ts'
import { useDataset } from '../../state/hooks/dataset.ts'

/** A click on a tile or a line of the table shows its row, and may choose it for a rule. */
export function useRowClick(): (row: number, event: MouseEvent) => void {
  const { selection, rowOrder, target } = useDataset()
  return (row, { ctrlKey, metaKey, shiftKey }) => {
    const { column, row: last } = selection.getState()
    if (column !== null && (ctrlKey || metaKey || target.getState().follows === 'clicks')) {
      const ends = [shiftKey ? last : row, row].map(rowOrder.positionOf).filter((position) => position >= 0)
      const start = Math.min(...ends)
      const end = Math.max(...ends) + 1
      const { order } = rowOrder.getState()
      void target.toggle(row, order ? rangesOfRows(order.subarray(start, end)) : [start, end])
    }
    selection.select({ row })
  }
}
