import { FileUp, FolderOpen } from 'lucide-react'
import { type ChangeEvent, type ReactNode, useRef, useState } from 'react'
import type { Other } from '../../state/dataset/diff-view.ts'
import { useDataset, useEdits } from '../../state/hooks/dataset.ts'
import { Dialog } from '../common/Dialog.tsx'
import { Select } from '../common/Select.tsx'
import { fileLocations } from '../open/dropped-files.ts'
import { fullAddress } from '../open/OpenControls.tsx'
import styles from './diff.module.css'

/** Every way to say what B is. */
export function ChooseOther({ onClose }: { onClose: () => void }): ReactNode {
  const { diff, overview, source, info } = useDataset()
  const isEdited = useEdits(({ recipes, rules }) => recipes.size + rules.size > 0)
  const others = source.collection.members.map(({ name }) => name).filter((name) => name !== source.member.name)
  const [address, setAddress] = useState('')
  const [split, setSplit] = useState(others[0])
  const files = useRef<HTMLInputElement>(null)
  const folder = useRef<HTMLInputElement>(null)

  const leave = (): void => {
    onClose()
    overview.setState({ isOpen: false })
  }
  const choose = (other: Other): void => {
    leave()
    diff.change({ isOpen: true, other, key: undefined, renamings: [] })
  }
  const chooseFiles = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const locations = fileLocations(target.files ?? [])
    if (locations.length === 0) return
    leave()
    void diff.compareWithFiles(locations)
  }

  return (
    <Dialog title="Compare with…" onClose={onClose}>
      <div className={styles.choices}>
        <p className="muted">A is {info.name}, as it is stored. Choose B.</p>
        <div className="row">
          <button className="primary" data-autofocus onClick={() => files.current!.click()}>
            <FileUp /> Choose files
          </button>
          <button onClick={() => folder.current!.click()}>
            <FolderOpen /> Choose a folder
          </button>
          <input ref={files} type="file" multiple hidden aria-label="Files of B" onChange={chooseFiles} />
          <input ref={folder} type="file" {...{ webkitdirectory: '' }} hidden onChange={chooseFiles} />
        </div>
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault()
            choose({ from: 'link', link: ['url', fullAddress(address)] })
          }}
        >
          <input
            aria-label="Address of B"
            placeholder="An address, or a page on Hugging Face"
            inputMode="url"
            spellCheck={false}
            value={address}
            onChange={({ target }) => setAddress(target.value)}
          />
          <button disabled={address.trim() === ''}>Compare with URL</button>
        </form>
        {others.length > 0 && (
          <div className="row">
            <Select label="Split of B" options={others} value={split} onChange={setSplit} />
            <button onClick={() => choose({ from: 'splits', member: split })}>Compare with it</button>
          </div>
        )}
        <div className="row">
          <button disabled={!isEdited} onClick={() => choose({ from: 'edits' })}>
            The edited data
          </button>
          <span className="muted">{isEdited ? 'See what your edits change.' : 'Nothing has been edited yet.'}</span>
        </div>
      </div>
    </Dialog>
  )
}
