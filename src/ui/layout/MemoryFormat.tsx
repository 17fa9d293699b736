import type { ReactNode } from 'react'
import { describeMemoryFormat, SURPRISES } from '../../core/memory/format-text.ts'
import type { Strided } from '../../core/memory/format.ts'
import styles from './MemoryFormat.module.css'

/** PyTorch's verdicts, each explained. `storage` replaces the sentence on storing the tensor. */
export function MemoryFormat({ tensor, storage }: { tensor: Strided; storage?: string }): ReactNode {
  const report = describeMemoryFormat(tensor)
  const others = SURPRISES.map(({ text }) => text).filter((text) => !report.notes.includes(text))
  return (
    <div className={styles.format}>
      <ul className={styles.verdicts} aria-label="PyTorch's verdicts">
        {report.verdicts.map(({ label, holds, meaning }) => (
          <li key={label}>
            <b>{label}</b> <span data-holds={holds}>{holds ? 'Yes' : 'No'}</span> <p>{meaning}</p>
          </li>
        ))}
      </ul>
      <p className={styles.storage}>{storage ?? report.storage}</p>
      <ul className={styles.notes} aria-label="Notes">
        {report.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
        {others.map((note) => (
          <li key={note} className="muted">
            {note}
          </li>
        ))}
      </ul>
    </div>
  )
}
