import { Download } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { useDataset, useExportRun, useSelection } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'

const ExportDialog = lazy(() => import('./ExportDialog.tsx'))

export function ExportButton(): ReactNode {
  const { call, exportRun } = useDataset()
  const drawn = useSelection((state) => state.drawn)
  const [open, setOpen] = useState(false)
  const run = useExportRun((state) => state.run)
  useShortcut({ keys: ['e'], label: 'Export', group: 'File' }, () => setOpen(true))

  useEffect(() => {
    // Where the site has no storage there is nothing to clear.
    if (drawn) call('clearOldExports', {}).catch(() => {})
  }, [call, drawn])

  const close = (): void => {
    setOpen(false)
    exportRun.dismiss()
  }
  // An export goes on behind a closed dialog, which comes back with its outcome.
  const ended = run.stage === 'done' || (run.stage === 'idle' && run.error !== undefined)
  const share =
    run.stage === 'running' && run.progress ? Math.floor((100 * run.progress.done) / (run.progress.total || 1)) : 0
  return (
    <>
      <button className="primary" onClick={() => setOpen(true)}>
        <Download /> {run.stage === 'running' ? `Exporting ${share}%` : 'Export'}
      </button>
      <Suspense>{(open || ended) && <ExportDialog onClose={close} />}</Suspense>
    </>
  )
}
