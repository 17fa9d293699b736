import { type ReactNode, useState } from 'react'
import { formatBytes, formatCount, plural } from '../../core/text/format.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { ExportPreview } from '../../jobs/export/preview.ts'
import { fileNameOf } from '../../state/dataset/export-run.ts'
import { useDataset, useExportOptions, useExportRun, useSelection } from '../../state/hooks/dataset.ts'
import { useColumnEdits } from '../../state/hooks/rules.ts'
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
import { Warnings } from './Warnings.tsx'

/** One recipe may be on every layer of a model, and the options must stay within reach. */
const MOST_COLUMNS = 4

export default function ExportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const run = useExportRun((state) => state.run)
  return run.stage === 'done' ? <ExportDone run={run} onClose={onClose} /> : <ExportForm onClose={onClose} />
}

function summaryOf({ rows, datasets, leftOut, bytes }: ExportPreview): string {
  const held = plural(rows, 'row') + (datasets > 1 ? ` in ${plural(datasets, 'data set')}` : '')
  return [held, ...(leftOut > 0 ? [`${formatCount(leftOut)} left out`] : []), `about ${formatBytes(bytes)}`].join(' · ')
}

function ExportForm({ onClose }: { onClose: () => void }): ReactNode {
  const { info, source, exportRun } = useDataset()
  const target = useExportOptions((state) => state.target)
  const types = useExportOptions((state) => state.types)
  const run = useExportRun((state) => state.run)
  const edits = useColumnEdits()
  const selected = useSelection((state) => state.column)
  const { preview, error, pending, progress } = useExportPreview()
  const [showsAll, setShowsAll] = useState(false)

  const ready = error ? null : preview
  const isEdited = (name: string): boolean => types.has(name) || edits.some(({ column }) => column === name)
  const listed = info.columns.filter(({ name }) => name === selected || (!TARGETS[target].bareArray && isEdited(name)))
  const isShortened = !showsAll && listed.length > MOST_COLUMNS
  const shown = isShortened ? listed.slice(0, 2) : listed
  const isBlocked =
    useExportOptions(({ extent }) => extent !== 'file') && source.collection.members.some(({ error }) => error)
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
                <strong>{fileNameOf(ready.order)}</strong>
                <span className="muted">{summaryOf(ready)}</span>
              </p>
            )
          )}
        </div>
        <button onClick={onClose}>Close</button>
        <button
          className="primary"
          disabled={pending || !ready}
          onClick={() => void exportRun.start(ready!.order, ready!.bytes)}
        >
          Export file
        </button>
      </>
    )

  return (
    <Dialog title="Export" width={660} onClose={onClose} footer={footer}>
      <fieldset className={styles.form} disabled={run.stage === 'running'} aria-busy={pending}>
        <Reminders columns={listed.map(({ name }) => name)} />
        {ready && ready.datasets > 1 && <p className="muted">The columns as they change in {info.name}:</p>}
        {shown.map((column) => (
          <ColumnChange
            key={column.name}
            column={column}
            unknown={error !== null || preview === null}
            plan={preview?.columns.find((plan) => plan.name === column.name)}
          />
        ))}
        {shown.length < listed.length && (
          <button type="button" className="quiet" onClick={() => setShowsAll(true)}>
            Show {plural(listed.length - shown.length, 'more column')} with edits
          </button>
        )}
        <FileOptions codec={preview?.codec} />
        {failure && <Notice tone="error">{failure}</Notice>}
        {error && isBlocked && (
          <Notice tone="info">To export {info.name} without the rest, choose One file under Files.</Notice>
        )}
        {run.stage === 'idle' && run.cancelled && <Notice tone="info">Cancelled. Nothing was saved.</Notice>}
        <Warnings texts={ready?.warnings ?? []} />
        <TakeHome order={ready?.order ?? null} />
      </fieldset>
    </Dialog>
  )
}
