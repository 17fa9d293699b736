import { Maximize2, MemoryStick, Minimize2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount } from '../../core/text/format.ts'
import { useSelection } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import { useRoom } from './room.ts'
import styles from './Workspace.module.css'

const group = 'Panels'

/** The end of the viewer's toolbar. */
export function RoomButtons(): ReactNode {
  const { isOpen, toggle, isAlone, setAlone } = useRoom()
  useShortcut({ keys: ['m'], label: 'Hide or show the memory strip', group }, () => toggle('memory'))
  useShortcut({ keys: ['z'], label: 'The picture alone', group }, () => setAlone(!isAlone))
  return (
    <>
      {isAlone ? (
        <Whereabouts onLeave={() => setAlone(false)} />
      ) : (
        <IconButton
          Icon={MemoryStick}
          label="Memory strip"
          aria-pressed={isOpen('memory')}
          title="The row's elements in stored order (M)"
          onClick={() => toggle('memory')}
        />
      )}
      <IconButton
        Icon={isAlone ? Minimize2 : Maximize2}
        label="The picture alone"
        aria-pressed={isAlone}
        title={isAlone ? 'Bring the panels back (Z or Escape)' : 'The picture alone (Z)'}
        onClick={() => setAlone(!isAlone)}
      />
    </>
  )
}

/** Says what the hidden panels would. */
function Whereabouts({ onLeave }: { onLeave: () => void }): ReactNode {
  const column = useSelection((state) => state.column)
  const row = useSelection((state) => state.row)
  useShortcut({ keys: ['Escape'], label: 'Bring the panels back', group }, onLeave)
  return (
    <p className={styles.whereabouts}>
      {column}, row {formatCount(row)}
    </p>
  )
}
