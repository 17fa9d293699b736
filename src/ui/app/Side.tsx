import type { CSSProperties, ReactNode } from 'react'
import type { PanelName } from '../../state/dataset/panels.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { clamp } from '../common/clamp.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { Splitter } from '../common/Splitter.tsx'
import { useWindowSize } from '../common/use-size.ts'
import { useRoom } from './room.ts'
import styles from './Workspace.module.css'

/** A side takes its `share` of the window, within its `usual` widths. Under `min`, its controls no longer fit. */
const SIDES = {
  left: { key: 'b', edge: 'right', share: 0.17, usual: [220, 290], min: 180 },
  right: { key: 'l', edge: 'left', share: 0.24, usual: [350, 420], min: 330 },
} as const

/** Both at their widest still leave the picture a quarter of the window. */
const MOST_OF_WINDOW = 0.37

interface SideProps {
  side: keyof typeof SIDES
  label: string
  /** With all of these folded, it shrinks to their titles. */
  panels: PanelName[]
  children: ReactNode
}

export function Side({ side, label, panels, children }: SideProps): ReactNode {
  const { key, edge, share, usual, min } = SIDES[side]
  const { isOpen, toggle } = useRoom()
  const [chosen, setWidth] = usePreference(`${side}Width`)
  const windowWidth = useWindowSize('innerWidth')
  const max = Math.max(min, Math.round(windowWidth * MOST_OF_WINDOW))
  const width = clamp(chosen ?? clamp(Math.round(windowWidth * share), usual[0], usual[1]), min, max)
  const isFolded = !panels.some(isOpen)
  useShortcut({ keys: [key], label: `Fold or open ${label.toLowerCase()}`, group: 'Panels' }, () => toggle(...panels))
  return (
    <aside
      className={styles[side]}
      aria-label={label}
      data-folded={isFolded}
      style={{ '--width': `${width}px` } as CSSProperties}
    >
      <div className={styles.sections}>{children}</div>
      {!isFolded && (
        <Splitter
          label={`Width of the ${side} side`}
          edge={edge}
          size={width}
          min={min}
          max={max}
          onResize={setWidth}
        />
      )}
    </aside>
  )
}
