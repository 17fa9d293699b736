import { FolderOpen, Link } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Format } from '../../formats/table.ts'
import { AUTO } from '../../state/address/address.ts'
import { addressOf, type Source } from '../../state/app/source.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { CopyButton } from '../common/CopyButton.tsx'
import { Dialog } from '../common/Dialog.tsx'
import { OpenControls } from '../open/OpenControls.tsx'
import styles from './Header.module.css'
import { HelpButton } from './HelpButton.tsx'
import { Switcher } from './Switcher.tsx'
import { ThemeButton } from './ThemeButton.tsx'

const FORMAT_LABELS: Record<Format, string> = {
  parquet: 'Parquet',
  arrow: 'Arrow file',
  arrows: 'Arrow stream',
  npy: 'NumPy',
  npz: 'NumPy archive',
  safetensors: 'safetensors',
  torch: 'PyTorch',
  images: 'Pictures',
  raw: 'Raw bytes',
}

/** `children` are the actions on the open data set. */
export function Header({ children }: { children?: ReactNode }): ReactNode {
  const { navigation, visits, opening } = useApp()
  const { info, source } = useDataset()
  const { name, rows, bytes, files, format, codec, rowsAxis } = info
  const [isChoosing, setChoosing] = useState(false)
  // Turning it back leads to the data set as it was first opened, with its work.
  const withRowsAxis = (isOn: boolean): Source => {
    const first = visits.find(addressOf({ ...source, options: AUTO }))
    return first && (first.info.rowsAxis === 'on') === isOn
      ? first.source
      : { ...source, options: isOn ? { rowsAxis: 0 } : {} }
  }
  const facts = [
    plural(rows, 'row'),
    files > 1 && plural(files, 'file'),
    formatBytes(bytes),
    FORMAT_LABELS[format] + (codec === 'none' ? '' : `, ${codec}`),
  ]

  return (
    <header className={styles.header}>
      <button
        className="quiet icon"
        aria-label="Stridescope start page"
        title="Start page"
        onClick={() => navigation.showStart()}
      >
        <img src="icon.svg" alt="" width={24} height={24} draggable={false} />
      </button>
      <h1 className="clip" title={name}>
        {name}
      </h1>
      <Switcher />
      <p className={styles.facts}>{facts.filter(Boolean).join(' · ')}</p>
      {rowsAxis && (
        <Checkbox
          className={styles.axis}
          title="Make a row of each index of the first dimension"
          checked={rowsAxis === 'on'}
          onChange={(checked) => void opening.openSource(withRowsAxis(checked))}
        >
          First dimension as rows
        </Checkbox>
      )}
      <div className={styles.actions}>
        <button className="quiet" onClick={() => setChoosing(true)}>
          <FolderOpen /> Open
        </button>
        {children}
        <hr />
        {source.link && <CopyButton label="Copy a link to this view" icon={<Link />} text={navigation.currentHref} />}
        <ThemeButton />
        <HelpButton />
      </div>
      {isChoosing && (
        <Dialog title="Open" onClose={() => setChoosing(false)}>
          <OpenControls onChosen={() => setChoosing(false)} />
        </Dialog>
      )}
    </header>
  )
}
