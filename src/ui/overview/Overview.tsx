import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import type { DatasetState } from '../../state/dataset/dataset.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { allFound } from '../findings/exhibits.ts'
import { ColumnCard } from './ColumnCard.tsx'
import { byColumn, entriesOf, hasProblem } from './columns.ts'
import { FindingList } from './FindingList.tsx'
import { Gaps } from './Gaps.tsx'
import styles from './Overview.module.css'
import { Part } from './Part.tsx'
import { TensorList } from './TensorList.tsx'
import { VerdictBar } from './VerdictBar.tsx'

/** More columns than this are listed, a line each. */
const MOST_CARDS = 24

/** So that a look at a row leads back to the same place. */
const scrolled = new WeakMap<DatasetState, number>()

/** The collection at a glance, problems first. */
export function Overview(): ReactNode {
  const dataset = useDataset()
  const { result, isStale } = useScan()
  const page = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    page.current!.scrollTop = scrolled.get(dataset) ?? 0
  }, [dataset])
  useShortcut({ keys: ['Escape'], label: 'Close the Overview', group: 'Rows and columns' }, () =>
    dataset.overview.setState({ isOpen: false }),
  )
  return (
    <main className={styles.overview} aria-label="Overview">
      <VerdictBar />
      <div
        ref={page}
        className={styles.page}
        onScroll={({ currentTarget }) => scrolled.set(dataset, currentTarget.scrollTop)}
      >
        <div className={styles.parts} inert={isStale}>
          {result && <Parts summary={result} />}
        </div>
      </div>
    </main>
  )
}

function Parts({ summary }: { summary: Summary }): ReactNode {
  const { report } = summary
  const found = useMemo(() => allFound(report), [report])
  const entries = useMemo(() => entriesOf(summary), [summary])
  const columns = useMemo(
    () => byColumn(entries).sort((a, b) => Number(hasProblem(b)) - Number(hasProblem(a))),
    [entries],
  )
  const isCheckpoint = columns.length > 1 && report.datasets.every(({ rows }) => rows === 1)
  return (
    <>
      <Gaps report={report} />
      <FindingList title="Problems" found={found.filter(({ finding }) => isProblem(finding))} />
      <Part title={isCheckpoint ? 'Tensors' : 'Columns'} count={columns.length}>
        {isCheckpoint || columns.length > MOST_CARDS ? (
          <TensorList entries={entries} />
        ) : (
          columns.map((splits) => (
            <ColumnCard key={`${splits[0].dataset.config} ${splits[0].info.name}`} splits={splits} summary={summary} />
          ))
        )}
      </Part>
      <FindingList title="Notes" found={found.filter(({ finding }) => !isProblem(finding))} />
    </>
  )
}
