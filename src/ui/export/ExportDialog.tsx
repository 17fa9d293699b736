import { type ReactNode, useMemo } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import { outputName } from '../../jobs/export/output-name.ts'
import { editsOf } from '../../state/dataset/export-options.ts'
import { useDataset, useEdits, useExportOptions, useExportRun, useSelection } from '../../state/hooks/dataset.ts'
import { Dialog } from '../common/Dialog.tsx'
import { Notice } from '../common/Notice.tsx'
import { ProgressBar } from '../common/ProgressBar.tsx'
import { ColumnChange } from './ColumnChange.tsx'
import styles from './Export.module.css'
import { ExportDone } from './ExportDone.tsx'
import { FileOptions } from './FileOptions.tsx'
import { Reminders } from './Reminders.tsx'
import { TakeHome } from './TakeHome.tsx'
import { useExportPreview } from './use-export-preview.ts'

export default function ExportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const run = useExportRun((state) => state.run)
  return run.stage === 'done' ? <ExportDone run={run} onClose={onClose} /> : <ExportForm onClose={onClose} />
}

function ExportForm({ onClose }: { onClose: () => void }): ReactNode {
  const { info, exportRun } = useDataset()
  const options = useExportOptions((state) => state)
  const run = useExportRun((state) => state.run)
  const recipes = useEdits((state) => state.recipes)
  const selected = useSelection((state) => state.column)
  const edits = useMemo(() => editsOf(info, recipes, options.types), [info, recipes, options.types])
  const { result, error, pending, progress } = useExportPreview(options, edits, selected)

  const ready = error ? null : result
  const listed = info.columns.filter(
    ({ name }) => name === selected || (options.target !== 'npy' && edits.some(({ column }) => column === name)),
  )
  const name = result ? outputName(info, result.request) + (result.request.folder ? '.zip' : '') : ''
  const failure = error ?? (run.stage === 'idle' ? run.error : null)

  const footer =
    run.stage === 'running' ? (
      <div className={styles.grow}>
        <ProgressBar
          progress={run.progress && { ...run.progress, label: `Writing ${run.name}` }}
          label={`Writing ${run.name}`}
          onCancel={exportRun.cancel}
        />
      </div>
    ) : (
      <>
        <div className={styles.grow}>
          {pending && progress ? (
            <ProgressBar progress={progress} />
          ) : (
            ready && (
              <p className={styles.summary}>
                <strong>{name}</strong>
                <span className="muted">{`${plural(ready.preview.rows, 'row')} · about ${formatBytes(ready.preview.bytes)}`}</span>
              </p>
            )
          )}
        </div>
        <button onClick={onClose}>Close</button>
        <button
          className="primary"
          disabled={pending || !ready}
          onClick={() => void exportRun.start(ready!.request, name, ready!.preview.bytes)}
        >
          Export file
        </button>
      </>
    )

  return (
    <Dialog title="Export" width={660} onClose={onClose} footer={footer}>
      <fieldset className={styles.form} disabled={run.stage === 'running'}>
        {listed.map(({ name }) => (
          <Reminders key={name} column={name} request={result?.request} />
        ))}
        {listed.map((column) => (
          <ColumnChange
            key={column.name}
            column={column}
            unknown={error !== null || result === null}
            plan={result?.preview.columns.find((plan) => plan.name === column.name)}
          />
        ))}
        <FileOptions codec={result?.preview.codec} />
        {failure && <Notice tone="error">{failure}</Notice>}
        {run.stage === 'idle' && run.cancelled && <Notice tone="info">Cancelled. Nothing was saved.</Notice>}
        {ready?.preview.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
        <TakeHome request={ready?.request ?? null} edits={edits} />
      </fieldset>
    </Dialog>
  )
}
