import { PanelBottomClose, PanelBottomOpen, RefreshCw } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { useStore } from 'zustand'
import { plural } from '../../core/text/format.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { useDataset, useOverview, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { Panel } from '../app/Panel.tsx'
import { Notice } from '../common/Notice.tsx'
import { QueryBar } from './QueryBar.tsx'
import { FiguresButton, STRIP_HEIGHT, StripBar } from './RowFigures.tsx'
import styles from './Rows.module.css'
import { RowStepper } from './RowStepper.tsx'
import { RowTable } from './RowTable.tsx'

const MIN_HEIGHT = 100
const MOST_OF_WINDOW = 0.7
const KEY_STEP = 36

/** The row table under its controls. `alone`, it takes all the room, and cannot be folded or resized. */
export function Rows({ alone }: { alone: boolean }): ReactNode {
  const [chosenHeight] = usePreference('tableHeight')
  const [isFolded, setFolded] = usePreference('tableFolded')
  const folded = isFolded && !alone
  const error = useRowOrder((state) => state.error)
  // Building the table would hold up the first picture.
  const ready = useSelection((state) => state.drawn)
  const height = Math.round(Math.min(chosenHeight ?? Math.max(innerHeight * 0.23, 168), innerHeight * MOST_OF_WINDOW))
  const hasStrip = useOverview((state) => state.showsFigures) && !alone && !folded
  const toggle = (): void => setFolded(!folded)
  useShortcut({ keys: ['t'], label: 'Hide or show the row table', group: 'Rows and columns' }, toggle)
  const label = `${folded ? 'Show' : 'Hide'} the row table`

  return (
    <section
      className={styles.rows}
      aria-label="Rows"
      style={alone || folded ? undefined : { height: height + (hasStrip ? STRIP_HEIGHT : 0) }}
    >
      {!alone && !folded && <Splitter height={height} />}
      <div className={styles.bar}>
        <RowStepper />
        <QueryBar />
        <RetryButton />
        {!alone && !folded && <FiguresButton />}
        {!alone && (
          <button className="quiet icon" aria-label={label} title={`${label} (t)`} onClick={toggle}>
            {folded ? <PanelBottomOpen /> : <PanelBottomClose />}
          </button>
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
  const failed = useStore(cells, ({ failedTexts, failedThumbnails }) => failedTexts + failedThumbnails)
  return (
    failed > 0 && (
      <button onClick={retry}>
        <RefreshCw /> Retry {plural(failed, 'cell')}
      </button>
    )
  )
}

function Splitter({ height }: { height: number }): ReactNode {
  const [, setHeight] = usePreference('tableHeight')
  const bottom = useRef(0)
  const most = Math.round(innerHeight * MOST_OF_WINDOW)
  const resize = (wanted: number): void => setHeight(Math.min(Math.max(wanted, MIN_HEIGHT), most))
  return (
    <div
      className={styles.splitter}
      role="separator"
      aria-label="Height of the row table"
      aria-valuenow={height}
      aria-valuemin={MIN_HEIGHT}
      aria-valuemax={most}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId, clientY }) => {
        currentTarget.setPointerCapture(pointerId)
        bottom.current = clientY + height
      }}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && resize(bottom.current - clientY)
      }
      onDoubleClick={() => setHeight(null)}
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return
        event.preventDefault()
        resize(height + (event.key === 'ArrowUp' ? KEY_STEP : -KEY_STEP))
      }}
    />
  )
}
