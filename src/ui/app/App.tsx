import { type ReactNode, useEffect } from 'react'
import { useDataset } from '../../state/dataset.ts'
import { useOffer } from '../../state/opening.ts'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'
import { DropTarget } from '../open/DropTarget.tsx'
import { FileInputs } from '../open/FileInputs.tsx'
import { GroupChooser } from '../open/GroupChooser.tsx'
import { StartPage } from '../start/StartPage.tsx'
import { Activity } from './Activity.tsx'
import { LazyWorkspace } from './LazyWorkspace.tsx'

export function App(): ReactNode {
  const info = useDataset((state) => state.info)
  const generation = useDataset((state) => state.generation)
  const offer = useOffer((state) => state.offer)

  useEffect(() => void (document.title = info ? `${info.name} · Stridescope` : 'Stridescope'), [info])

  return (
    <>
      <FileInputs />
      <ErrorBoundary name="The page" resetKey={info}>
        {info ? <LazyWorkspace key={generation} /> : <StartPage />}
      </ErrorBoundary>
      {offer && <GroupChooser offer={offer} />}
      <Activity />
      <DropTarget />
    </>
  )
}
