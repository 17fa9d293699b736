import type { ReactNode } from 'react'
import { CheckButton } from '../findings/CheckButton.tsx'
import { FindingBanner } from '../findings/FindingBanner.tsx'
import { Findings } from '../findings/Findings.tsx'
import { LayoutPanel } from '../layout/LayoutPanel.tsx'
import { MemoryStrip } from '../memory/MemoryStrip.tsx'
import { DisplayPanel } from '../viewer/DisplayPanel.tsx'
import { Viewer } from '../viewer/Viewer.tsx'
import styles from './Workspace.module.css'

export function Workspace(): ReactNode {
  return (
    <div className={styles.workspace}>
      <header className={styles.header}>
        <CheckButton />
      </header>
      <aside className={styles.left} aria-label="Columns and findings">
        <Findings />
      </aside>
      <main className={styles.centre}>
        <FindingBanner />
        <Viewer />
        <MemoryStrip />
      </main>
      <aside className={styles.right} aria-label="Layout and display">
        <LayoutPanel />
        <DisplayPanel />
      </aside>
      <section className={styles.bottom} aria-label="Rows"></section>
    </div>
  )
}
