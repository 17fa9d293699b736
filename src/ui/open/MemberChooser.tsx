import { File, Files } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import { AUTO } from '../../state/address/address.ts'
import type { Origin } from '../../state/app/source.ts'
import { useApp } from '../../state/hooks/app.ts'
import { Dialog } from '../common/Dialog.tsx'
import styles from './open.module.css'

const SHOWN = 200

export function MemberChooser({ origin }: { origin: Origin }): ReactNode {
  const { opening } = useApp()
  const { members } = origin.collection
  const [query, setQuery] = useState('')
  const found = members.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
  return (
    <Dialog title="Choose what to open" onClose={() => opening.dismiss('choice')}>
      <p className="muted">These files are not one data set. You can switch among them in the header.</p>
      {members.length > 10 && (
        <input
          type="search"
          aria-label="Find a file"
          placeholder="Find a file"
          data-autofocus
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      )}
      <ul className={styles.choices}>
        {found.slice(0, SHOWN).map((member, index) => (
          <li key={index}>
            <button data-autofocus onClick={() => void opening.openSource({ ...origin, member, options: AUTO })}>
              {member.shards.length > 1 ? <Files /> : <File />}
              <span>{member.name}</span> <span className="muted">{extentOf(member)}</span>
            </button>
          </li>
        ))}
      </ul>
      {found.length > SHOWN && <p className="muted">Type a name to find the {found.length - SHOWN} others.</p>}
    </Dialog>
  )
}

function extentOf({ shards, size, error }: Member): string {
  if (error) return 'cannot be read'
  const facts = [
    shards.length > 1 && plural(shards.length, 'file'),
    size && size.rows !== null && plural(size.rows, 'row'),
    size && size.bytes !== null && formatBytes(size.bytes),
  ]
  return facts.filter(Boolean).join(' · ')
}
