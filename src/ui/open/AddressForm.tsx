import { type ReactNode, useState } from 'react'
import type { Link } from '../../state/address/address.ts'
import { useApp } from '../../state/hooks/app.ts'
import styles from './open.module.css'
import { TokenField, tokenIn } from './TokenField.tsx'

const HUB_SITE = /^(www\.)?(huggingface|hf)\.co\//i

interface AddressFormProps {
  label: string
  /** The words on its button. */
  action: string
  onLink: (link: Link) => void
}

export function AddressForm({ label, action, onLink }: AddressFormProps): ReactNode {
  const { setToken } = useApp().opening
  const [typed, setTyped] = useState('')
  // Without a scheme, the hub's would be taken for a file of this site.
  const address = typed.trim().replace(HUB_SITE, 'https://$&')
  const isOnHub = /^hf:/i.test(address) || HUB_SITE.test(address.replace(/^https?:\/\//i, ''))
  return (
    <form
      className={styles.address}
      onSubmit={(event) => {
        event.preventDefault()
        const token = tokenIn(event.currentTarget)
        if (token) setToken(token)
        onLink(['url', address])
      }}
    >
      <div className="row">
        <input
          aria-label={label}
          placeholder="An address, or a page on Hugging Face"
          inputMode="url"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button disabled={address === ''}>{action}</button>
      </div>
      {isOnHub && <TokenField placeholder="Token, only for gated or private data. It is not stored" />}
    </form>
  )
}
