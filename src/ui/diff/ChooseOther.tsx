import { FileUp, FolderOpen } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { Other } from '../../state/dataset/diff-view.ts'
import { useDataset, useEdits } from '../../state/hooks/dataset.ts'
import { Dialog } from '../common/Dialog.tsx'
import { FileInput } from '../common/FileInput.tsx'
import { Select } from '../common/Select.tsx'
import { AddressForm } from '../open/AddressForm.tsx'
import { fileLocations } from '../open/dropped-files.ts'
import styles from './diff.module.css'

/** Every way to say what B is. */
export function ChooseOther({ onClose }: { onClose: () => void }): ReactNode {
  const { diff, overview, source, info } = useDataset()
  const isEdited = useEdits(({ recipes, rules }) => recipes.size + rules.size > 0)
  const others = source.collection.members.map(({ name }) => name).filter((name) => name !== source.member.name)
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
  const chooseFiles = (chosen: File[]): void => {
    leave()
    void diff.compareWithFiles(fileLocations(chosen))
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
          <FileInput ref={files} multiple aria-label="Files of B" onFiles={chooseFiles} />
          <FileInput ref={folder} isFolder onFiles={chooseFiles} />
        </div>
        <AddressForm label="Address of B" action="Compare with URL" onLink={(link) => choose({ from: 'link', link })} />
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
