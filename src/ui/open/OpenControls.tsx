import { FileUp, FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import { pick } from './FileInputs.tsx'
import styles from './open.module.css'

/** Every way to open something. `onChosen` is called once the user has picked one. */
export function OpenControls({ onChosen }: { onChosen?: () => void }): ReactNode {
  const { openLink } = useApp().opening
  const [address, setAddress] = useState('')
  const choose = (what: 'files' | 'folder'): void => {
    onChosen?.()
    pick(what)
  }
  return (
    <div className={styles.controls}>
      <div className={styles.zone}>
        <b>Drop files or a folder anywhere</b>
        <span className="muted">Parquet, Arrow, Feather, .npy, .npz and safetensors, of any size</span>
        <div className="row">
          <button className="primary" data-autofocus onClick={() => choose('files')}>
            <FileUp /> Choose files
          </button>
          <button onClick={() => choose('folder')}>
            <FolderOpen /> Choose a folder
          </button>
        </div>
      </div>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault()
          onChosen?.()
          openLink(['url', address.trim()])
        }}
      >
        <input
          aria-label="Address of a file"
          placeholder="https://huggingface.co/datasets/…/train.parquet"
          inputMode="url"
          spellCheck={false}
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <button disabled={address.trim() === ''}>Open URL</button>
      </form>
    </div>
  )
}
