import { createRef, type ReactNode } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import { FileInput } from '../common/FileInput.tsx'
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
  const open = (files: File[]): void => openFiles(async () => fileLocations(files))
  return (
    <>
      <FileInput ref={inputs.files} multiple aria-label="Files" onFiles={open} />
      <FileInput ref={inputs.folder} isFolder onFiles={open} />
    </>
  )
}
