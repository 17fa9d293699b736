import { type ReactNode, useEffect, useState } from 'react'
import type { CellText as Cell } from '../../jobs/table/cell-texts.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import styles from './CellText.module.css'

/** A cell of the row table, by the index of its field. */
export function CellText({ field, row }: { field: number; row: number }): ReactNode {
  const { texts } = useDataset().cells
  const [done, setDone] = useState<{ field: number; row: number; cell: Cell } | null>(null)
  const cell = done?.field === field && done.row === row ? done.cell : texts.cached({ field, row })
  useEffect(() => texts.request({ field, row }, (read) => setDone({ field, row, cell: read })), [texts, field, row])
  return (
    <span className={styles.text} data-kind={cell?.kind ?? 'loading'} title={cell?.text}>
      {cell?.text}
    </span>
  )
}
