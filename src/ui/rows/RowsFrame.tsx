import type { ReactNode } from 'react'
import { useDataset, useIsFiltered } from '../../state/hooks/dataset.ts'
import styles from './Rows.module.css'

/** Holds a table or a gallery, and says why where it is empty. */
export function RowsFrame({ isEmpty, children }: { isEmpty: boolean; children: ReactNode }): ReactNode {
  const { clearFilters } = useDataset().rowOrder
  const isFiltered = useIsFiltered()
  return (
    <div className={styles.frame}>
      {children}
      {isEmpty && (
        <div className={styles.none} role="status">
          {isFiltered ? 'No row passes the filter' : 'This file has no rows'}
          {isFiltered && <button onClick={clearFilters}>Show all rows</button>}
        </div>
      )}
    </div>
  )
}
