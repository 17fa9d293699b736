import { type ComponentType, lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import type { DatasetState } from '../../state/dataset/dataset.ts'
import { DatasetContext, useDataset, useDiff, useInfo, useOverview } from '../../state/hooks/dataset.ts'
import { usePanels } from '../../state/hooks/panels.ts'
import { ColumnList } from '../columns/ColumnList.tsx'
import { Notice } from '../common/Notice.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import { DiffButton } from '../diff/DiffButton.tsx'
import { ExportButton } from '../export/ExportButton.tsx'
import { CheckButton } from '../findings/CheckButton.tsx'
import { FindingBanner } from '../findings/FindingBanner.tsx'
import { Findings } from '../findings/Findings.tsx'
import { Header } from '../header/Header.tsx'
import { LayoutPanel } from '../layout/LayoutPanel.tsx'
import { MemoryStrip } from '../memory/MemoryStrip.tsx'
import { OverviewButton } from '../overview/OverviewButton.tsx'
import { Rows } from '../rows/Rows.tsx'
import { ShapeCounts } from '../rows/ShapeCounts.tsx'
import { DisplayPanel } from '../viewer/DisplayPanel.tsx'
import { Viewer } from '../viewer/Viewer.tsx'
import { Notices } from './Notices.tsx'
import { Panel } from './Panel.tsx'
import { RoomContext, useRoom } from './room.ts'
import { Side } from './Side.tsx'
import styles from './Workspace.module.css'

const Overview = lazy(async () => ({ default: (await import('../overview/Overview.tsx')).Overview }))
const DiffScreen = lazy(async () => ({ default: (await import('../diff/DiffScreen.tsx')).DiffScreen }))

export function Workspace({ dataset }: { dataset: DatasetState }): ReactNode {
  return (
    <DatasetContext value={dataset}>
      <Screen />
    </DatasetContext>
  )
}

function Screen(): ReactNode {
  const { columns, rows } = useInfo()
  const { undo, redo } = useDataset().edits
  useShortcut({ keys: ['Mod+z'], label: 'Undo an edit', group: 'Layout' }, undo)
  useShortcut({ keys: ['Mod+Shift+z', 'Mod+y'], label: 'Redo an edit', group: 'Layout' }, redo)
  const isOverview = useOverview((state) => state.isOpen)
  const hasTensors = columns.length > 0 && rows > 0
  const isDiff = useDiff((state) => state.isOpen)
  const screen = isOverview ? 'overview' : isDiff ? 'diff' : hasTensors ? 'tensors' : 'table'
  const [wantsAlone, setAlone] = useState(false)
  const isAlone = wantsAlone && screen === 'tensors'
  return (
    <RoomContext value={{ ...usePanels(), isAlone, setAlone }}>
      <div className={styles.workspace} data-screen={screen} data-alone={isAlone}>
        <Header>
          {screen === 'tensors' && <CheckButton />}
          <OverviewButton />
          <DiffButton />
          <ExportButton />
        </Header>
        {screen === 'overview' && <LazyScreen name="The Overview" Content={Overview} />}
        {screen === 'diff' && <LazyScreen name="The comparison" Content={DiffScreen} />}
        {screen === 'tensors' && <TensorPanels />}
        {screen === 'table' && <TablePanels />}
      </div>
    </RoomContext>
  )
}

function LazyScreen({ name, Content }: { name: string; Content: ComponentType }): ReactNode {
  return (
    <Panel name={name}>
      <Suspense fallback={<main className={styles.centre} aria-busy />}>
        <Content />
      </Suspense>
    </Panel>
  )
}

function TensorPanels(): ReactNode {
  const { isOpen, isAlone } = useRoom()
  return (
    <>
      <Side side="left" label="Columns and findings" panels={['columns', 'findings']}>
        <Panel name="The column list" folds="columns">
          <ColumnList />
        </Panel>
        <Panel name="The list of findings" folds="findings">
          <Findings />
        </Panel>
        <Panel name="The count of shapes">
          <ShapeCounts />
        </Panel>
      </Side>
      <main className={styles.centre}>
        <Notices />
        <Panel name="The viewer">
          {!isAlone && <FindingBanner />}
          <Viewer />
        </Panel>
        <Panel name="The memory strip">{isOpen('memory') && !isAlone && <MemoryStrip />}</Panel>
      </main>
      <Rows alone={false} />
      <Side side="right" label="Layout and display" panels={['layout', 'display']}>
        <Panel name="The layout editor" folds="layout">
          <LayoutPanel />
        </Panel>
        <Panel name="The display panel" folds="display">
          <DisplayPanel />
        </Panel>
      </Side>
    </>
  )
}

/** For a data set with no tensor to show. */
function TablePanels(): ReactNode {
  const { columns, badColumns } = useInfo()
  const { nothingToDraw } = useDataset().selection
  useEffect(nothingToDraw, [nothingToDraw])
  const readable = badColumns.length > 0 ? ' that can be read' : ''
  return (
    <>
      {columns.length + badColumns.length > 0 && (
        <aside className={styles.left} aria-label="Columns">
          <div className={styles.sections}>
            <ColumnList />
          </div>
        </aside>
      )}
      <main className={styles.centre}>
        <Notices />
        <Notice tone="info">
          {columns.length > 0
            ? 'There is no tensor to show, since there are no rows. Open another split or file.'
            : `This file has no tensor column${readable}. Its table is below. To see pictures, open a file that holds arrays, lists of numbers or image cells.`}
        </Notice>
      </main>
      <Rows alone />
    </>
  )
}
