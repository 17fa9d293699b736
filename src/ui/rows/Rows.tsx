import { PanelBottomClose, PanelBottomOpen } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { useFirstPicture } from '../../state/first-picture.ts'
import { usePreferences } from '../../state/preferences.ts'
import { useShortcut } from '../../state/shortcuts.ts'
import { Panel } from '../app/Panel.tsx'
import { QueryBar } from './QueryBar.tsx'
import styles from './Rows.module.css'
import { RowStepper } from './RowStepper.tsx'
import { RowTable } from './RowTable.tsx'

const MIN_HEIGHT = 100
const MOST_OF_WINDOW = 0.7
const KEY_STEP = 36

/** The row table under its controls. `alone`, it takes all the room, and cannot be folded or resized. */
export function Rows({ alone }: { alone: boolean }): ReactNode {
  const chosenHeight = usePreferences((state) => state.tableHeight)
  const folded = usePreferences((state) => state.tableFolded) && !alone
  // Building the table would hold up the first picture.
  const ready = useFirstPicture((state) => state.drawn)
  const height = Math.round(Math.min(chosenHeight ?? Math.max(innerHeight * 0.23, 168), innerHeight * MOST_OF_WINDOW))
  const toggle = (): void => void usePreferences.setState({ tableFolded: !folded })
  useShortcut({ keys: ['t'], label: 'Hide or show the row table', group: 'Rows and columns' }, toggle)
  const label = `${folded ? 'Show' : 'Hide'} the row table`

  return (
    <section className={styles.rows} aria-label="Rows" style={alone || folded ? undefined : { height }}>
      {!alone && !folded && <Splitter height={height} />}
      <div className={styles.bar}>
        <RowStepper />
        <QueryBar />
        {!alone && (
          <button className="quiet icon" aria-label={label} title={`${label} (t)`} onClick={toggle}>
            {folded ? <PanelBottomOpen /> : <PanelBottomClose />}
          </button>
        )}
      </div>
      <Panel name="The row table">{ready && !folded && <RowTable />}</Panel>
    </section>
  )
}

function Splitter({ height }: { height: number }): ReactNode {
  const bottom = useRef(0)
  const most = Math.round(innerHeight * MOST_OF_WINDOW)
  const resize = (wanted: number): void =>
    void usePreferences.setState({ tableHeight: Math.min(Math.max(wanted, MIN_HEIGHT), most) })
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
      onDoubleClick={() => usePreferences.setState({ tableHeight: null })}
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return
        event.preventDefault()
        resize(height + (event.key === 'ArrowUp' ? KEY_STEP : -KEY_STEP))
      }}
    />
  )
}
