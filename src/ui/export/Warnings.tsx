import type { ReactNode } from 'react'
import { Notice } from '../common/Notice.tsx'
import styles from './Export.module.css'

export function Warnings({ texts }: { texts: string[] }): ReactNode {
  if (texts.length === 0) return null
  return (
    <ul className={styles.list} aria-label="Warnings">
      {texts.map((text) => (
        <li key={text}>
          <Notice tone="warning">{text}</Notice>
        </li>
      ))}
    </ul>
  )
}
