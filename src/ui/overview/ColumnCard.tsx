import { type ReactNode, useState } from 'react'
import { formatCount } from '../../core/text/format.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import { goTo } from '../../state/app/go-to.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { encodingLabel } from '../columns/encoding-label.ts'
import { Badge } from '../findings/FindingBadge.tsx'
import { ChannelRanges } from './ChannelRanges.tsx'
import styles from './ColumnCard.module.css'
import { type Entry, findingsOf } from './columns.ts'
import { Histograms } from './Histograms.tsx'
import { Normalize } from './Normalize.tsx'
import overview from './Overview.module.css'
import { SplitRow } from './SplitRow.tsx'

/** As many as there are colours to tell them apart. */
const SPLITS_AT_FIRST = 6

/** One column, with a line for each split. */
export function ColumnCard({ splits, summary }: { splits: Entry[]; summary: Summary }): ReactNode {
  const app = useApp()
  const { source, scan } = useDataset()
  const [showsAll, setShowsAll] = useState(false)
  const shown = showsAll ? splits : splits.slice(0, SPLITS_AT_FIRST)
  const { dataset, info } = splits.find((split) => split.dataset.name === source.member.name) ?? splits[0]
  const hasConfigs = scan.members.some(({ config }) => config !== dataset.config)
  return (
    <article className={`${overview.card} ${styles.column}`} aria-label={info.name}>
      <header>
        <h3>
          <button
            className={overview.link}
            onClick={() => void goTo(app, { dataset: dataset.name, column: info.name })}
          >
            {info.name}
          </button>
        </h3>
        <Badge findings={findingsOf(splits)} />
        <span className="muted">
          {[hasConfigs && dataset.config, encodingLabel(info.encoding)].filter(Boolean).join(' · ')}
        </span>
      </header>
      <div className={styles.heads} aria-hidden>
        {['Data set', 'Some rows', 'Mean', 'Layout', 'Values', 'Range, deviation and mean along the rows'].map(
          (head) => (
            <span key={head}>{head}</span>
          ),
        )}
      </div>
      <ul>
        {shown.map((split, index) => (
          <SplitRow
            key={split.dataset.name}
            entry={split}
            index={index}
            rows={summary.shownRows.get(split.dataset.name)?.get(info.name) ?? []}
          />
        ))}
      </ul>
      {shown.length < splits.length && (
        <button className={`quiet ${styles.rest}`} onClick={() => setShowsAll(true)}>
          Show {formatCount(splits.length - shown.length)} more
        </button>
      )}
      <footer>
        <Histograms splits={shown} />
        <Normalize entry={splits[0]} />
        <ChannelRanges splits={shown} />
      </footer>
    </article>
  )
}
