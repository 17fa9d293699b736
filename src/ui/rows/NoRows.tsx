import type { ReactNode } from 'react'
import { useDataset, useIsFiltered } from '../../state/hooks/dataset.ts'
import styles from './Rows.module.css'

/** Lies over an empty table or gallery. */
export function NoRows(): ReactNode {
  const { clearFilters } = useDataset().rowOrder
  const isFiltered = useIsFiltered()
  return (
    <div className={styles.none} role="status">
      {isFiltered ? 'No row passes the filter' : 'This file has no rows'}
      {isFiltered && <button onClick={clearFilters}>Show all rows</button>}
    </div>
  )
}
