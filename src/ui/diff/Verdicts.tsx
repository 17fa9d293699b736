import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { shellCommand } from '../../core/codegen/shell.ts'
import { agrees, type ColumnDiff, type DatasetDiff, type Verdict } from '../../core/diff/result.ts'
import { columnSentences, fieldSentence, rowSentences, summarySentence } from '../../core/diff/sentences.ts'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import type { ColumnRecipe, Recipe } from '../../core/recipe/recipe.ts'
import { appliedEdit, appliedRecipe } from '../../state/dataset/edited.ts'
import { useDataset, useDiff, useEdits, useSelection } from '../../state/hooks/dataset.ts'
import { reveal } from '../common/reveal.ts'
import styles from './diff.module.css'
import { PairColumns } from './PairColumns.tsx'

const VERDICT_LABELS: Record<Verdict, string> = {
  equal: 'Equal',
  close: 'Close',
  explained: 'Explained',
  different: 'Different',
  'only-a': 'Only in A',
  'only-b': 'Only in B',
}

/** A sentence for each column, in the file's order. */
export function Verdicts({ result }: { result: DatasetDiff }): ReactNode {
  const { diff } = useDataset()
  const selected = useSelection((state) => state.column)
  const ofEdits = useDiff((state) => state.other?.from === 'edits')
  const leavesOut = useEdits((state) => state.leftOut.size > 0)
  return (
    <>
      <div className={styles.summary}>
        <div role="status">
          <h2>{summarySentence([result])}</h2>
          {rowSentences(result).map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          {ofEdits && leavesOut && <p>Rows that you left out are compared like the others.</p>}
        </div>
        <PairColumns result={result} />
      </div>
      <ul className={styles.verdicts} aria-label="Verdicts">
        {result.columns.map((column) => {
          const { name, nameInB, verdict, fix } = column
          const isSelected = name === selected && verdict !== 'only-b'
          const title = name === nameInB ? name : `${name} and ${nameInB}`
          const onChoose = verdict === 'only-b' ? undefined : () => diff.showRows(name)
          return (
            <Entry key={`${verdict} ${name}`} {...{ title, verdict, isSelected, onChoose }}>
              <Sentences column={column} result={result} isSelected={isSelected} />
              {fix && <Fix column={name} fix={fix} canApply={!ofEdits} />}
            </Entry>
          )
        })}
        {result.fields.map((field) => (
          <Entry
            key={field.name}
            title={field.name}
            verdict={field.only ? `only-${field.only}` : 'different'}
            onChoose={field.only ? undefined : () => diff.showRows(field.name)}
          >
            {!field.only && <p>{fieldSentence(field, result)}</p>}
          </Entry>
        ))}
      </ul>
    </>
  )
}

/** A checkpoint has hundreds of tensors, so there the badge says enough of those that agree. */
function Sentences(props: { column: ColumnDiff; result: DatasetDiff; isSelected: boolean }): ReactNode {
  const { column, result, isSelected } = props
  if (column.verdict.startsWith('only') || (agrees(column) && column.pairs === 1 && !isSelected)) return null
  const [verdict, ...details] = columnSentences(column, result)
  return (
    <>
      <p>{verdict}</p>
      {details.length > 0 && <p className="muted">{details.join(' ')}</p>}
    </>
  )
}

interface EntryProps {
  title: string
  verdict: Verdict
  isSelected?: boolean
  onChoose?: () => void
  children: ReactNode
}

function Entry({ title, verdict, isSelected = false, onChoose, children }: EntryProps): ReactNode {
  const head = (
    <>
      <span className={styles.file}>{title}</span>
      <span className={styles.badge} data-verdict={verdict}>
        {VERDICT_LABELS[verdict]}
      </span>
    </>
  )
  return (
    <li ref={isSelected ? reveal : null} aria-current={isSelected}>
      {onChoose ? (
        <button className={`quiet ${styles.head}`} title={title} onClick={onChoose}>
          {head}
        </button>
      ) : (
        <div className={styles.head} title={title}>
          {head}
        </div>
      )}
      {children}
    </li>
  )
}

/** The edits that each fix took the place of. They outlast the screen, as the comparison does. */
const replaced = new WeakMap<Recipe, ColumnRecipe>()

function Fix({ column, fix, canApply }: { column: string; fix: Recipe; canApply: boolean }): ReactNode {
  const { edits } = useDataset()
  const flags = shellCommand(recipeToFlags(fix))
  const own = useEdits((state) => shellCommand(recipeToFlags(appliedRecipe(state, column))))
  const hasRules = useEdits(({ rules }) => rules.has(column))
  const apply = (): void => {
    replaced.set(fix, appliedEdit(edits.getState(), column))
    edits.setColumn(column, { recipe: fix })
  }
  return (
    <div className={styles.fix}>
      <code>
        {flags.split(/( )(?=--)/).map((part, index) => (part === ' ' ? part : <span key={index}>{part}</span>))}
      </code>
      {canApply &&
        (own === flags && !hasRules ? (
          <div className="row">
            <Check /> Applied to A.
            <button onClick={() => edits.setColumn(column, replaced.get(fix) ?? { recipe: {} })}>Take it back</button>
          </div>
        ) : (
          <div className="row">
            <button className="primary" onClick={apply}>
              Apply to A
            </button>
            {(own !== '' || hasRules) && <span className="muted">It replaces your edits of this column.</span>}
          </div>
        ))}
    </div>
  )
}
