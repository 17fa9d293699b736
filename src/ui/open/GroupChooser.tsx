import { File, Files } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import { type Source, useDataset } from '../../state/dataset.ts'
import { openGroup, useOffer } from '../../state/opening.ts'
import { Dialog } from '../common/Dialog.tsx'
import styles from './open.module.css'

const SHOWN = 200

export function GroupChooser({ offer }: { offer: Pick<Source, 'link' | 'groups'> }): ReactNode {
  const current = useDataset((state) => state.source?.group)
  const [query, setQuery] = useState('')
  const found = offer.groups.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
  return (
    <Dialog title="Choose what to open" onClose={() => useOffer.setState({ offer: null })}>
      <p className="muted">These files are not one data set. You can switch among them later.</p>
      {offer.groups.length > 10 && (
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
        {found.slice(0, SHOWN).map((group, index) => (
          <li key={index}>
            <button data-autofocus aria-current={group === current} onClick={() => openGroup(offer, group)}>
              {group.shards.length > 1 ? <Files /> : <File />}
              <span>{group.name}</span> <span className="muted">{extent(group)}</span>
            </button>
          </li>
        ))}
      </ul>
      {found.length > SHOWN && <p className="muted">Type a name to find the {found.length - SHOWN} others.</p>}
    </Dialog>
  )
}

function extent({ shards, size, error }: Member): string {
  const { rows, bytes } = size!
  if (error) return 'cannot be read'
  return [...(shards.length > 1 ? [plural(shards.length, 'file')] : []), plural(rows, 'row'), formatBytes(bytes)].join(
    ' · ',
  )
}
