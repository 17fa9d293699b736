import { Ban, Check, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { hasRow } from '../../core/recipe/ranges.ts'
import { picksAll } from '../../core/recipe/recipe.ts'
import { leftOutOf } from '../../state/dataset/left-out.ts'
import { useDataset, useEdits, useTarget } from '../../state/hooks/dataset.ts'
import { usePicked } from '../../state/hooks/rules.ts'
import styles from './rules.module.css'

const MARKS = { chosen: Check, ruled: Wrench, out: Ban }

/** Whether a row is chosen, changed by a rule, or left out. A tile shows one `column`, and a line of the table all. */
export function RowMarks({ row, column }: { row: number; column?: string }): ReactNode {
  const { source, reach } = useDataset()
  const rules = useEdits((state) => state.rules)
  const isOut = useEdits((state) => hasRow(leftOutOf(state, source.member.name), row))
  const chosen = usePicked(useTarget(({ rows, follows }) => (follows === 'row' ? null : rows)))
  const ruled = useStore(reach, () =>
    [...rules]
      .filter(([name]) => (column ?? name) === name)
      // A rule for every row of every file is no exception.
      .filter(([, own]) => own.some(({ rows }) => !picksAll(rows) && hasRow(reach.picked(rows)?.ranges ?? [], row)))
      .map(([name]) => name)
      .join(', '),
  )
  const labels = {
    chosen: chosen && hasRow(chosen.ranges, row) && 'Chosen',
    ruled: ruled && `A rule changes ${ruled}`,
    out: isOut && 'Left out',
  }
  return (
    <span className={styles.marks} data-on={column === undefined ? 'line' : 'tile'}>
      {Object.entries(MARKS).map(([mark, Icon]) => {
        const label = labels[mark as keyof typeof MARKS]
        return (
          label && (
            <span key={mark} role="img" aria-label={label} title={label} data-mark={mark}>
              <Icon />
            </span>
          )
        )
      })}
    </span>
  )
}

const MARK_WIDTH = 18

/** The room that the table's lines need for the kinds of mark that are in use. */
export function useMarksWidth(): number {
  const edited = useEdits(({ rules, leftOut }) => Math.sign(rules.size) + Math.sign(leftOut.size))
  return MARK_WIDTH * (edited + useTarget(({ rows, follows }) => Number(rows !== null && follows !== 'row')))
}
