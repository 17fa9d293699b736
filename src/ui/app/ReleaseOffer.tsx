import { RefreshCw, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../common/IconButton.tsx'
import { acceptRelease, dismissRelease, useRelease } from './release.ts'
import styles from './Activity.module.css'

const TEXTS = {
  ready: 'Reload to use it. The view is kept; a file from your computer has to be chosen again.',
  blocked: 'Other Stridescope tabs still need this version. Close them, then try again.',
}

export function ReleaseOffer(): ReactNode {
  const offer = useRelease((state) => state.offer)
  if (!offer) return null
  return (
    <div className={`${styles.card} ${styles.message}`} role="status">
      <RefreshCw />
      <div>
        <b>A new version is ready</b>
        <p>{TEXTS[offer]}</p>
        <button onClick={() => void acceptRelease()}>Reload</button>
      </div>
      <IconButton Icon={X} label="Later" onClick={dismissRelease} />
    </div>
  )
}
