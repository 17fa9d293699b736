import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useStore } from 'zustand'
import type { DatasetState } from '../../state/dataset/dataset.ts'
import { useApp } from '../../state/hooks/app.ts'
import { Dialog } from '../common/Dialog.tsx'

export function ExportQuestion({ exporting, open }: { exporting: DatasetState; open: () => void }): ReactNode {
  const { opening } = useApp()
  const { run } = useStore(exporting.exportRun)
  const stay = (): void => opening.dismiss('question')
  const go = (): void => {
    stay()
    open()
  }
  const stopAndGo = (): void => {
    exporting.exportRun.cancel()
    go()
  }
  // Once the export has ended there is nothing left to ask.
  const onEnd = useEffectEvent(go)
  useEffect(() => {
    if (run.stage !== 'running') onEnd()
  }, [run.stage])

  const footer = (
    <>
      <button onClick={stay}>Stay here</button>
      <button onClick={stopAndGo}>Cancel the export and open</button>
      <button className="primary" data-autofocus onClick={go}>
        Keep exporting and open
      </button>
    </>
  )
  return (
    <Dialog title="An export is still running" width={560} onClose={stay} footer={footer}>
      <p>{run.stage === 'running' && run.name} is being written. It can go on while you look at the other file.</p>
    </Dialog>
  )
}
