import { Download } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { dismissExport, useExportRun } from '../../state/export-run.ts'
import { afterFirstPicture } from '../../state/first-picture.ts'
import { useShortcut } from '../../state/shortcuts.ts'
import { call } from '../../worker/client.ts'

const ExportDialog = lazy(() => import('./ExportDialog.tsx'))

export function ExportButton(): ReactNode {
  const [open, setOpen] = useState(false)
  const run = useExportRun((state) => state.run)
  useShortcut({ keys: ['e'], label: 'Export', group: 'File' }, () => setOpen(true))

  useEffect(() => {
    // Where the site has no storage there is nothing to clear.
    afterFirstPicture()
      .then(() => call('clearOldExports', undefined))
      .catch(() => {})
  }, [])

  const close = (): void => {
    setOpen(false)
    dismissExport()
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
