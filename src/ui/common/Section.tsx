import { ChevronDown, ChevronRight } from 'lucide-react'
import { createContext, type ReactNode, use } from 'react'
import styles from './Section.module.css'

/** Given to a section that folds. */
export const FoldContext = createContext<{ isOpen: boolean; toggle: () => void } | null>(null)

interface SectionProps {
  title: string
  actions?: ReactNode
  children: ReactNode
}

/** A titled part of a side panel. */
export function Section({ title, actions, children }: SectionProps): ReactNode {
  const fold = use(FoldContext)
  const isOpen = fold?.isOpen ?? true
  return (
    <section className={styles.section} aria-label={title} data-open={isOpen}>
      <div className={styles.head}>
        <h2 className="caps">
          {fold ? (
            <button className="quiet" aria-expanded={isOpen} onClick={fold.toggle}>
              {isOpen ? <ChevronDown /> : <ChevronRight />}
              {title}
            </button>
          ) : (
            title
          )}
        </h2>
        {isOpen && actions}
      </div>
      <FoldContext value={null}>{isOpen && children}</FoldContext>
    </section>
  )
}
