import { History, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { useApp } from '../../state/hooks/app.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Notice } from '../common/Notice.tsx'
import styles from './StartPage.module.css'

const LISTED_VISITS = 4

/** Work to go on with: a view that waits for its file, and what this tab has shown. */
export function Resume(): ReactNode {
  const app = useApp()
  const { opening } = app
  const { waiting } = useStore(opening)
  const { visits } = useStore(app.visits)
  const column = waiting?.view.get('column')
  const place = [column && `column ${column}`, waiting?.view.has('row') && `row ${waiting.view.get('row')}`].filter(
    Boolean,
  )
  return (
    <>
      {waiting && (
        <Notice tone="info">
          <div className={styles.waiting}>
            <p>
              A view of <b>{waiting.file}</b> is waiting{place.length > 0 && ` (${place.join(', ')})`}. Choose or drop
              that {waiting.file?.includes('/') ? 'folder' : 'file'} to go on from where you were.
            </p>
            <IconButton Icon={X} label="Forget this view" onClick={opening.forgetWaiting} />
          </div>
        </Notice>
      )}
      {visits.length > 0 && (
        <nav className={styles.visits} aria-label="Go back to">
          <span className="muted">Go back to</span>
          {visits.slice(0, LISTED_VISITS).map(({ id, info, source }) => (
            <button key={id} onClick={() => void opening.openSource(source)}>
              <History /> <span className="clip">{info.name}</span>
            </button>
          ))}
        </nav>
      )}
    </>
  )
}
