import type { ReactNode } from 'react'
import { DisplayPanel } from '../viewer/DisplayPanel.tsx'
import { Viewer } from '../viewer/Viewer.tsx'
import styles from './Workspace.module.css'

export function Workspace(): ReactNode {
  return (
    <div className={styles.workspace}>
      <header className={styles.header}></header>
      <aside className={styles.left} aria-label="Columns and findings"></aside>
      <main className={styles.centre}>
        <Viewer />
      </main>
      <aside className={styles.right} aria-label="Layout and display">
        <DisplayPanel />
      </aside>
      <section className={styles.bottom} aria-label="Rows"></section>
    </div>
  )
}
