import type { ReactNode } from 'react'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Notice } from './Notice.tsx'

/** Why something could not be read, which may pass. */
export function ReadFailure({ children }: { children: string }): ReactNode {
  const { retry } = useDataset()
  return (
    <Notice tone="error">
      {children} <button onClick={retry}>Try again</button>
    </Notice>
  )
}
