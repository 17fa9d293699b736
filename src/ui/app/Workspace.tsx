import type { ReactNode } from 'react'
import styles from './Workspace.module.css'

export function Workspace(): ReactNode {
  return (
    <div className={styles.workspace}>
      <header className={styles.header}></header>
      <aside className={styles.left} aria-label="Columns and findings"></aside>
      <main className={styles.centre}></main>
      <aside className={styles.right} aria-label="Layout and display"></aside>
      <section className={styles.bottom} aria-label="Rows"></section>
    </div>
  )
}
