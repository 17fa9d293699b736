import { PanelBottomClose, PanelBottomOpen, RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { plural } from '../../core/text/format.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { useDataset, useInfo, useOverview, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import { Panel } from '../app/Panel.tsx'
import { useRoom } from '../app/room.ts'
import { Notice } from '../common/Notice.tsx'
import { Splitter } from '../common/Splitter.tsx'
import { useWindowSize } from '../common/use-size.ts'
import { QueryBar } from './QueryBar.tsx'
import { FiguresButton, STRIP_HEIGHT, StripBar } from './RowFigures.tsx'
import styles from './Rows.module.css'
import { RowStepper } from './RowStepper.tsx'
import { RowTable } from './RowTable.tsx'

const MIN_HEIGHT = 100
const MOST_OF_WINDOW = 0.7

/** The row table under its controls. `alone`, it takes all the room, and cannot be folded or resized. */
export function Rows({ alone }: { alone: boolean }): ReactNode {
  const [chosenHeight, setHeight] = usePreference('tableHeight')
  const room = useRoom()
  const folded = !room.isOpen('rows') && !alone
  const hasSeveral = useInfo().rows > 1
  const error = useRowOrder((state) => state.error)
  // Building the table would hold up the first picture.
  const ready = useSelection((state) => state.drawn)
  const windowHeight = useWindowSize('innerHeight')
  const most = Math.round(windowHeight * MOST_OF_WINDOW)
  const height = Math.round(Math.min(chosenHeight ?? Math.max(windowHeight * 0.21, 168), most))
  const hasStrip = useOverview((state) => state.showsFigures) && !alone && !folded
  const toggle = (): void => room.toggle('rows')
  useShortcut({ keys: ['t'], label: 'Hide or show the row table', group: 'Panels' }, toggle)
  const label = `${folded ? 'Show' : 'Hide'} the row table`

  return (
    <section
      className={styles.rows}
      aria-label="Rows"
      data-folded={folded}
      style={alone || folded ? undefined : { height: height + (hasStrip ? STRIP_HEIGHT : 0) }}
    >
      {!alone && !folded && (
        <Splitter
          label="Height of the row table"
          edge="top"
          size={height}
          min={MIN_HEIGHT}
          max={most}
          onResize={setHeight}
        />
      )}
      <div className={styles.bar}>
        {hasSeveral || alone ? (
          <>
            <RowStepper />
            <QueryBar />
          </>
        ) : (
          <span className={styles.single}>1 row</span>
        )}
        <RetryButton />
        {!alone && !folded && <FiguresButton />}
        {!alone && (
          <IconButton
            Icon={folded ? PanelBottomOpen : PanelBottomClose}
            label={label}
            title={`${label} (t)`}
            onClick={toggle}
          />
        )}
      </div>
      {error && (
        <div className={styles.problem}>
          <Notice tone="error">{error}</Notice>
        </div>
      )}
      <Panel name="The strip of figures">{hasStrip && <StripBar />}</Panel>
      <Panel name="The row table">{ready && !folded && <RowTable />}</Panel>
    </section>
  )
}

function RetryButton(): ReactNode {
  const { cells, retry } = useDataset()
  const failed = useStore(cells.texts) + useStore(cells.thumbnails)
  return (
    failed > 0 && (
      <button onClick={retry}>
        <RefreshCw /> Retry {plural(failed, 'cell')}
      </button>
    )
  )
}
