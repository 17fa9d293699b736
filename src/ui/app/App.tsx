import type { ReactNode } from 'react'
import { openLocations, useDataset } from '../../state/dataset.ts'
import { Workspace } from './Workspace.tsx'

export function App(): ReactNode {
  const isOpen = useDataset((state) => state.info !== null)
  const open = (files: File[]): void =>
    void openLocations(files.map((blob) => ({ kind: 'blob', name: blob.name, blob })))
  return isOpen ? (
    <Workspace />
  ) : (
    <input type="file" aria-label="Open files" onChange={(event) => open([...event.target.files!])} />
  )
}
