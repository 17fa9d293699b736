import type { ReactNode } from 'react'
import { useCellText } from '../../state/cell-texts.ts'
import styles from './CellText.module.css'

export function CellText({ field, row }: { field: number; row: number }): ReactNode {
  const cell = useCellText(field, row)
  return (
    <span className={styles.text} data-kind={cell?.kind ?? 'loading'} title={cell?.text}>
      {cell?.text}
    </span>
  )
}
