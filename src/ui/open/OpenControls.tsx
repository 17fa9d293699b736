import { FileUp, FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Link } from '../../state/address/address.ts'
import { useApp } from '../../state/hooks/app.ts'
import { AddressForm } from './AddressForm.tsx'
import { pick } from './FileInputs.tsx'
import styles from './open.module.css'

/** Every way to open something. `onChosen` is called once the user has picked one. */
export function OpenControls({ onChosen }: { onChosen?: () => void }): ReactNode {
  const { openLink } = useApp().opening
  const open = (link: Link): void => {
    onChosen?.()
    openLink(link)
  }
  const choose = (what: 'files' | 'folder'): void => {
    onChosen?.()
    pick(what)
  }
  return (
    <div className={styles.controls}>
      <div className={styles.zone}>
        <b>Drop files or a folder anywhere</b>
        <span className="muted">Parquet, Arrow, NumPy, safetensors, PyTorch or pictures</span>
        <div className="row">
          <button className="primary" data-autofocus onClick={() => choose('files')}>
            <FileUp /> Choose files
          </button>
          <button onClick={() => choose('folder')}>
            <FolderOpen /> Choose a folder
          </button>
        </div>
      </div>
      <AddressForm label="Address of a file" action="Open URL" onLink={open} />
    </div>
  )
}
