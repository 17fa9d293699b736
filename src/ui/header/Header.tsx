import { FolderOpen, Link } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Format } from '../../formats/table.ts'
import { currentAddress } from '../../state/address.ts'
import { useDataset, useInfo } from '../../state/dataset.ts'
import { closeDataset, offerGroups, reopen } from '../../state/opening.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import { Dialog } from '../common/Dialog.tsx'
import { OpenControls } from '../open/OpenControls.tsx'
import styles from './Header.module.css'
import { HelpButton } from './HelpButton.tsx'
import { ThemeButton } from './ThemeButton.tsx'

const FORMAT_LABELS: Record<Format, string> = {
  parquet: 'Parquet',
  arrow: 'Arrow file',
  arrows: 'Arrow stream',
  npy: 'NumPy',
  npz: 'NumPy archive',
  safetensors: 'safetensors',
  raw: 'Raw bytes',
}

/** `children` are the actions on the open data set. */
export function Header({ children }: { children?: ReactNode }): ReactNode {
  const { name, rows, bytes, files, format, codec, rowsAxis } = useInfo()
  const groups = useDataset((state) => state.source?.groups.length ?? 0)
  const linked = useDataset((state) => Boolean(state.source?.link))
  const [opening, setOpening] = useState(false)
  const facts = [
    plural(rows, 'row'),
    files > 1 && plural(files, 'file'),
    formatBytes(bytes),
    FORMAT_LABELS[format] + (codec === 'none' ? '' : `, ${codec}`),
  ]

  return (
    <header className={styles.header}>
      <button className="quiet icon" aria-label="Stridescope start page" title="Start page" onClick={closeDataset}>
        <img src="icon.svg" alt="" width={24} height={24} draggable={false} />
      </button>
      <h1 title={name}>{name}</h1>
      <p className={styles.facts}>{facts.filter(Boolean).join(' · ')}</p>
      {groups > 1 && <button onClick={offerGroups}>Switch file</button>}
      {rowsAxis && (
        <label className={styles.axis} title="Make a row of each index of the first dimension, as --rows-axis 0 does">
          <input
            type="checkbox"
            checked={rowsAxis === 'on'}
            onChange={(event) => reopen(event.target.checked ? { rowsAxis: 0 } : {})}
          />
          First dimension as rows
        </label>
      )}
      <div className={styles.actions}>
        <button className="quiet" onClick={() => setOpening(true)}>
          <FolderOpen /> Open
        </button>
        {children}
        <hr />
        {linked && <CopyButton label="Copy a link to this view" icon={<Link />} text={currentAddress} />}
        <ThemeButton />
        <HelpButton />
      </div>
      {opening && (
        <Dialog title="Open" onClose={() => setOpening(false)}>
          <OpenControls onChosen={() => setOpening(false)} />
        </Dialog>
      )}
    </header>
  )
}
