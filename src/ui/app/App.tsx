import { type ReactNode, useEffect } from 'react'
import { useStore } from 'zustand'
import { useApp } from '../../state/hooks/app.ts'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'
import { DropTarget } from '../open/DropTarget.tsx'
import { ExportQuestion } from '../open/ExportQuestion.tsx'
import { FileInputs } from '../open/FileInputs.tsx'
import { MemberChooser } from '../open/MemberChooser.tsx'
import { TokenQuestion } from '../open/TokenQuestion.tsx'
import { StartPage } from '../start/StartPage.tsx'
import { Activity } from './Activity.tsx'
import { LazyWorkspace } from './LazyWorkspace.tsx'

export function App(): ReactNode {
  const { navigation, opening } = useApp()
  const { current } = useStore(navigation)
  const { choice, question, refusal } = useStore(opening)

  useEffect(() => void (document.title = current ? `${current.info.name} · Stridescope` : 'Stridescope'), [current])

  return (
    <>
      <FileInputs />
      <ErrorBoundary name="The page" resetKey={current}>
        {current ? <LazyWorkspace dataset={current} /> : <StartPage />}
      </ErrorBoundary>
      {choice && <MemberChooser origin={choice} />}
      {question && <ExportQuestion {...question} />}
      {refusal && <TokenQuestion {...refusal} />}
      <Activity />
      <DropTarget />
    </>
  )
}
