import type { ChangeEvent, ComponentProps, ReactNode } from 'react'

interface FileInputProps extends ComponentProps<'input'> {
  isFolder?: boolean
  onFiles: (files: File[]) => void
}

/** The browser's picker, which a button opens by clicking it. */
export function FileInput({ isFolder, onFiles, ...input }: FileInputProps): ReactNode {
  const take = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const files = [...target.files!]
    // So that choosing the same file again, after it has changed, reads it again.
    target.value = ''
    if (files.length > 0) onFiles(files)
  }
  return <input type="file" hidden onChange={take} {...(isFolder && { webkitdirectory: '' })} {...input} />
}
