import { CircleHelp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IconButton } from '../common/IconButton.tsx'
import { keyParts, useShortcut, useShortcuts } from '../common/shortcuts.ts'
import { Dialog } from '../common/Dialog.tsx'
import styles from './HelpButton.module.css'

const KEY_NAMES = new Map([
  ['Mod', /Mac|iP/.test(navigator.userAgent) ? '⌘' : 'Ctrl'],
  ['ArrowUp', '↑'],
  ['ArrowDown', '↓'],
  ['ArrowLeft', '←'],
  ['ArrowRight', '→'],
  ['PageUp', 'PgUp'],
  ['PageDown', 'PgDn'],
  ['Escape', 'Esc'],
  [' ', 'Space'],
])

export function HelpButton(): ReactNode {
  const [open, setOpen] = useState(false)
  useShortcut({ keys: ['?'], label: 'Show this help', group: 'General' }, () => setOpen(true))
  return (
    <>
      <IconButton Icon={CircleHelp} label="Help and keys" title="Help and keys (?)" onClick={() => setOpen(true)} />
      {open && (
        <Dialog title="Help and keys" width={860} onClose={() => setOpen(false)}>
          <Words />
          <Keys />
        </Dialog>
      )}
    </>
  )
}

function Words(): ReactNode {
  return (
    <div className={styles.words}>
      <p>
        <b>Physical</b> order is how the elements are stored.
      </p>
      <p>
        <b>Logical</b> order is how they are read, after the permutation.
      </p>
      <p>
        <b style={{ color: 'var(--reinterpret)' }}>Reinterpret</b> keeps the bytes and changes their meaning.
      </p>
      <p>
        <b style={{ color: 'var(--reorder)' }}>Reorder</b> keeps the meaning and moves the bytes.
      </p>
    </div>
  )
}

function Keys(): ReactNode {
  const shortcuts = useShortcuts((state) => state.shortcuts)
  return (
    <div className={styles.groups}>
      {[...Map.groupBy(shortcuts, ({ group }) => group)].map(([group, members]) => (
        <section key={group}>
          <h3>{group}</h3>
          <dl>
            {members.map(({ keys, label }) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{keyText(key)}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  )
}

function keyText(key: string): string {
  return keyParts(key)
    .map((part) => KEY_NAMES.get(part) ?? part)
    .join(' ')
}
