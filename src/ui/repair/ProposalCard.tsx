import { ArrowRight } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { countRows, rangesWithin } from '../../core/recipe/ranges.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import type { Picture } from '../../jobs/overview/exhibits.ts'
import { beforeAndAfter } from '../../state/dataset/before-after.ts'
import { reportIn } from '../../state/dataset/findings.ts'
import type { Proposal } from '../../state/dataset/repair.ts'
import { describeSelector } from '../../state/dataset/selectors.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import { SharedRange } from '../findings/Evidence.tsx'
import { ExhibitPicture } from '../findings/ExhibitPicture.tsx'
import { differInLayout } from '../findings/exhibits.ts'
import { labelOf, reworded } from '../findings/names.ts'
import styles from './repair.module.css'

const SIZE = 96
const RULES_SHOWN = 3

interface ProposalProps {
  proposal: Proposal
  isTicked: boolean
  onTick: (isOn: boolean) => void
}

export function ProposalCard({ proposal, isTicked, onTick }: ProposalProps): ReactNode {
  const { source, scan } = useDataset()
  const { dataset, column, finding, fix, rows } = proposal
  const summary = useScan(({ result }) => result!)
  const isMask = useScan((state) => reportIn(state, dataset, column)?.sort === 'mask')
  const id = useId()
  const canTick = fix !== null || rows.length > 0
  const rules = fix?.rules ?? []
  const pair = fix && beforeAndAfter(summary, fix)
  return (
    <li className={styles.card} data-ticked={isTicked}>
      {canTick && (
        <input id={id} type="checkbox" checked={isTicked} onChange={({ target }) => onTick(target.checked)} />
      )}
      <div>
        <label htmlFor={id}>
          <b>
            {rows.length > 0 && `Leave out ${plural(countRows(rows), 'row')}: `}
            {finding.title}
          </b>{' '}
          <span className="muted">
            {column}
            {scan.members.length > 1 && ` · ${labelOf(dataset, scan.members)}`}
          </span>
        </label>
        <p>{reworded(finding.message, scan.members)}</p>
        {rules.slice(0, RULES_SHOWN).map((rule, index) => (
          <p key={index} className={styles.rule}>
            <span className="clip" title={describeSelector(source, rule.rows)}>
              {describeSelector(source, rule.rows)}
            </span>{' '}
            <code>{recipeToFlags(rule.recipe).join(' ')}</code>
          </p>
        ))}
        {rules.length > RULES_SHOWN && <p>and {plural(rules.length - RULES_SHOWN, 'more rule')}</p>}
      </div>
      {pair && (
        <div>
          <div className={styles.pictures}>
            <Captioned
              picture={pair[0]}
              withLayout={differInLayout(pair)}
              caption={`Row ${formatCount(pair[0].row)}`}
            />
            <ArrowRight />
            <Captioned picture={pair[1]} withLayout={differInLayout(pair)} caption="After the fix" />
          </div>
          <SharedRange range={pair[0].range} />
        </div>
      )}
      {rows.length > 0 && (
        <div className={styles.pictures}>
          {rangesWithin(rows)
            .flatMap(([start, end]) => (end - start > 1 ? [start, start + 1] : start))
            .slice(0, 2)
            .map((row) => (
              <Captioned key={row} picture={{ dataset, column, row, isMask }} caption={`Row ${formatCount(row)}`} />
            ))}
        </div>
      )}
    </li>
  )
}

function Captioned({ caption, ...shown }: { picture: Picture; caption: string; withLayout?: boolean }): ReactNode {
  return (
    <figure>
      <ExhibitPicture {...shown} size={SIZE} />
      <figcaption>{caption}</figcaption>
    </figure>
  )
}
