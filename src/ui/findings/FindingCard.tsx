import { Contrast, ListFilter } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Finding, isProblem, type Normalisation } from '../../core/doctor/finding.ts'
import { plural } from '../../core/text/format.ts'
import { useDataset, useLook } from '../../state/hooks/dataset.ts'
import { ApplyButton, Choice } from './Choice.tsx'
import { FindingIcon } from './FindingIcon.tsx'
import styles from './Findings.module.css'

const withUnbrokenShapes = (text: string): string => text.replaceAll(' × ', '\u00a0×\u00a0')

export function FindingCard({ column, finding }: { column: string; finding: Finding }): ReactNode {
  const { rowOrder, selection } = useDataset()
  const { title, message, example, fix, rows, normalisation } = finding
  const showRows = (found: number[]): void => {
    rowOrder.showOnlyRows(title, found)
    selection.select({ row: found[0] })
  }
  return (
    <li className={styles.card}>
      <h3>
        <FindingIcon finding={finding} />
        {title}
      </h3>
      {example && (
        <div className={styles.pictures}>
          <Choice column={column} example={{ row: example.row, recipe: {} }} recipe={fix && {}}>
            As declared
          </Choice>
          <Choice column={column} example={example} recipe={fix}>
            As found
          </Choice>
        </div>
      )}
      {fix && (
        <ApplyButton column={column} fix={fix} label={isProblem(finding) ? 'Apply the fix' : 'Apply this shape'} />
      )}
      <p>{withUnbrokenShapes(message)}</p>
      {normalisation && <UndoNormalisation column={column} normalisation={normalisation} />}
      {rows && (
        <button onClick={() => showRows(rows)}>
          <ListFilter />
          Show {rows.length === 1 ? `row ${rows[0]}` : `these ${plural(rows.length, 'row')}`}
        </button>
      )}
    </li>
  )
}

function UndoNormalisation({ column, normalisation }: { column: string; normalisation: Normalisation }): ReactNode {
  const { setLook } = useDataset().display
  const isUndone = useLook(column).range === 'typed'
  return (
    <button
      aria-pressed={isUndone}
      title="Changes only how the values are drawn"
      onClick={() => setLook(column, isUndone ? { range: 'auto' } : { range: 'typed', ...normalisation })}
    >
      <Contrast />
      Show the original colours
    </button>
  )
}
