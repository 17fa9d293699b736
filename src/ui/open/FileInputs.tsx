import { type ChangeEvent, createRef, type ReactNode } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { fileLocations } from './dropped-files.ts'

const inputs = { files: createRef<HTMLInputElement>(), folder: createRef<HTMLInputElement>() }

export function pick(what: keyof typeof inputs): void {
  inputs[what].current?.click()
}

/** The browser's pickers, behind the buttons that call `pick`. */
export function FileInputs(): ReactNode {
  useShortcut({ keys: ['Mod+o'], label: 'Open files', group: 'General' }, () => pick('files'))
  const { openFiles } = useApp().opening
  const openChosen = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const locations = fileLocations(target.files ?? [])
    // So that choosing the same file again, after it has changed, opens it again.
    target.value = ''
    if (locations.length > 0) openFiles(async () => locations)
  }
  return (
    <>
      <input ref={inputs.files} type="file" multiple hidden aria-label="Files" onChange={openChosen} />
      <input ref={inputs.folder} type="file" {...{ webkitdirectory: '' }} hidden onChange={openChosen} />
    </>
  )
}
