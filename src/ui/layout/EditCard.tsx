import type { ReactNode } from 'react'
import { type Preset, PRESETS } from '../../core/recipe/presets.ts'
import styles from './editor.module.css'

const KINDS = {
  reinterpret: { title: 'Reinterpret', motto: 'Same bytes, new meaning', verb: 'Reinterpret as' },
  reorder: { title: 'Reorder', motto: 'Same meaning, new bytes', verb: 'Reorder to' },
}

interface EditCardProps {
  kind: keyof typeof KINDS
  /** Null for one that cannot apply. */
  preset: (preset: Preset) => { pressed: boolean; title: string; onClick: () => void } | null
  children: ReactNode
}

/** One of the two kinds of edit, in its own colour, with its one-click orders. */
export function EditCard({ kind, preset, children }: EditCardProps): ReactNode {
  const { title, motto, verb } = KINDS[kind]
  return (
    <div className={styles.card} data-kind={kind} role="group" aria-label={title}>
      <div className={styles.cardHead}>
        <div>
          <h3>{title}</h3>
          <p>{motto}</p>
        </div>
        {PRESETS.map((name) => {
          const offered = preset(name)
          if (!offered) return null
          const { pressed, ...button } = offered
          return (
            <button key={name} aria-label={`${verb} ${name}`} aria-pressed={pressed} {...button}>
              {name}
            </button>
          )
        })}
      </div>
      <div className={styles.cardBody}>{children}</div>
    </div>
  )
}
