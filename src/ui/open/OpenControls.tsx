import { FileUp, FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import { pick } from './FileInputs.tsx'
import styles from './open.module.css'
import { TokenField, tokenIn } from './TokenField.tsx'

const HUB_SITE = /^(www\.)?(huggingface|hf)\.co\//i

/** Without a scheme, the hub's would be taken for a file of this site. */
export function fullAddress(typed: string): string {
  return typed.trim().replace(HUB_SITE, 'https://$&')
}

/** Every way to open something. `onChosen` is called once the user has picked one. */
export function OpenControls({ onChosen }: { onChosen?: () => void }): ReactNode {
  const { openLink, setToken } = useApp().opening
  const [address, setAddress] = useState('')
  const full = fullAddress(address)
  const isOnHub = /^hf:/i.test(full) || HUB_SITE.test(full.replace(/^https?:\/\//i, ''))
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
      <form
        className={styles.address}
        onSubmit={(event) => {
          event.preventDefault()
          const token = tokenIn(event.currentTarget)
          if (token) setToken(token)
          onChosen?.()
          openLink(['url', full])
        }}
      >
        <div className="row">
          <input
            aria-label="Address of a file"
            placeholder="A file's address, or a data set's page on Hugging Face"
            inputMode="url"
            spellCheck={false}
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
          <button disabled={address.trim() === ''}>Open URL</button>
        </div>
        {isOnHub && <TokenField placeholder="Token, only for gated or private data. It is not stored" />}
      </form>
    </div>
  )
}
