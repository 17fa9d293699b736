import type { ReactNode } from 'react'
import { useDataset, useDiff } from '../../state/hooks/dataset.ts'
import { Notices } from '../app/Notices.tsx'
import { Panel } from '../app/Panel.tsx'
import workspace from '../app/Workspace.module.css'
import { useShortcut } from '../common/shortcuts.ts'
import { Rows } from '../rows/Rows.tsx'
import styles from './diff.module.css'
import { PairViewer } from './PairViewer.tsx'
import { Sides } from './Sides.tsx'
import { Verdicts } from './Verdicts.tsx'

export function DiffScreen(): ReactNode {
  const { diff } = useDataset()
  const result = useDiff((state) => state.result)
  useShortcut({ keys: ['Escape'], label: 'Close the comparison', group: 'Comparison' }, () =>
    diff.change({ isOpen: false }),
  )
  return (
    <>
      <aside className={styles.side} aria-label="Comparison">
        <Panel name="The comparison">
          <Sides />
          {result && <Verdicts result={result} />}
        </Panel>
      </aside>
      <main className={workspace.centre} aria-busy={!result}>
        <Notices />
        <Panel name="The pictures of the pair">{result && <PairViewer key={result.id} result={result} />}</Panel>
      </main>
      <Rows alone={false} />
    </>
  )
}
