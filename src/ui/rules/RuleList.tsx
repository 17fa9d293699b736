import { Ban, CircleAlert, Wrench, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { countRows, listRows, partsOfRanges } from '../../core/recipe/ranges.ts'
import { hasReading, trustsReading } from '../../core/recipe/reading.ts'
import type { Rule } from '../../core/recipe/recipe.ts'
import { plural } from '../../core/text/format.ts'
import { appliedRecipe, appliedRules } from '../../state/dataset/edited.ts'
import { leftOutOf, setLeftOut } from '../../state/dataset/left-out.ts'
import { describeParts, describeSelector } from '../../state/dataset/selectors.ts'
import { aimedIndex } from '../../state/dataset/target.ts'
import { useDataset, useEdits, useTarget } from '../../state/hooks/dataset.ts'
import { usePicked } from '../../state/hooks/rules.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Notice } from '../common/Notice.tsx'
import styles from './rules.module.css'

/** A column's rules in the order in which they apply, and the rows that are left out. */
export function RuleList({ column }: { column: string | null }): ReactNode {
  const { source, edits, rowOrder } = useDataset()
  const { name } = source.member
  const rules = useEdits((state) => appliedRules(state, column))
  const leftOut = useEdits((state) => leftOutOf(state, name))
  const aimed = useTarget((state) => aimedIndex(rules, state))
  const early = useEdits((state) =>
    hasReading(appliedRecipe(state, column)) ? rules.findLastIndex(trustsReading) : -1,
  )
  if (rules.length + leftOut.length === 0) return null
  const remove = (index: number): void =>
    edits.change({ rules: new Map(edits.getState().rules).set(column!, rules.toSpliced(index, 1)) })

  return (
    <>
      <ul className={styles.rules} aria-label="Rules">
        {rules.map((rule, index) => (
          <li key={index}>
            <RuleButton rule={rule} index={index} isAimed={index === aimed} />
            <IconButton Icon={X} label={`Remove rule ${index + 1}`} onClick={() => remove(index)} />
          </li>
        ))}
        {leftOut.length > 0 && (
          <li>
            <button
              className="quiet"
              title="Exports leave these rows out. Click to list them"
              onClick={() => rowOrder.showOnlyRows('Rows left out', listRows(leftOut))}
            >
              <Ban className={styles.out} />
              <span className="clip">{plural(countRows(leftOut), 'row')} left out</span>
              <code className="clip">{describeParts(partsOfRanges(leftOut))}</code>
            </button>
            <IconButton Icon={X} label="Keep every row" onClick={() => setLeftOut(edits, name, leftOut, false)} />
          </li>
        )}
      </ul>
      {early >= 0 && (
        <Notice tone="warning">
          Rule {early + 1} acts before the rows are reinterpreted. To change the picture that you see, remove it and
          make it again.
        </Notice>
      )}
    </>
  )
}

function RuleButton({ rule, index, isAimed }: { rule: Rule; index: number; isAimed: boolean }): ReactNode {
  const { source, target } = useDataset()
  const error = usePicked(rule.rows)?.error
  const rows = describeSelector(source, rule.rows)
  const flags = recipeToFlags(rule.recipe).join(' ')
  return (
    <button
      className="quiet"
      aria-pressed={isAimed}
      title={`Rule ${index + 1}. ${rows}: ${flags}\n${error ?? 'Click to change it'}`}
      onClick={() => (isAimed ? target.aimAt(null) : target.aimAtRule(index))}
    >
      {error ? <CircleAlert className={styles.out} /> : <Wrench />}
      <span className="clip">{rows}</span> <code className="clip">{flags}</code>
    </button>
  )
}
