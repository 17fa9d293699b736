import type { CSSProperties, ReactNode } from 'react'
import type { Reading } from '../../core/memory/map.ts'
import { shortNumber } from '../../core/render/exact.ts'
import styles from './memory.module.css'
import type { Palette } from './palette.ts'

interface CloseUpProps {
  /** Ascending, with jumps between runs. */
  cells: number[]
  texts: Map<number, string>
  read: (element: number) => Reading | null
  dim: number
  palette: Palette
  pointed: number[]
  onPoint: (element: number) => void
}

/** A few elements, large enough to hold their values. */
export function CloseUp({ cells, texts, read, dim, palette, pointed, onPoint }: CloseUpProps): ReactNode {
  return (
    <div className={styles.closeUp} role="group" aria-label="Magnified elements">
      {cells.map((element, at) => {
        const reading = read(element)
        const colour = reading?.index ? palette(reading.index[dim] ?? 0) : undefined
        return (
          <span
            key={at}
            className={reading?.times === 0 ? styles.skipped : undefined}
            style={{ '--colour': colour } as CSSProperties}
            data-element={element}
            data-times={reading?.times}
            data-jump={(at > 0 && cells[at - 1] !== element - 1) || undefined}
            data-pointed={pointed.includes(element) || undefined}
            onPointerMove={() => onPoint(element)}
          >
            {shortened(texts.get(element) ?? '')}
          </span>
        )
      })}
    </div>
  )
}

/** The line above the strip gives the exact value. */
function shortened(text: string): string {
  return text.length <= 6 ? text : shortNumber(Number(text), 2)
}
