import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatBytes } from '../../core/text/format.ts'
import type { ExportRun } from '../../state/dataset/export-run.ts'
import { useApp } from '../../state/hooks/app.ts'
import { Dialog } from '../common/Dialog.tsx'
import styles from './Export.module.css'
import { Warnings } from './Warnings.tsx'

interface ExportDoneProps {
  run: Extract<ExportRun, { stage: 'done' }>
  onClose: () => void
}

export function ExportDone({ run, onClose }: ExportDoneProps): ReactNode {
  const { openFiles } = useApp().opening
  const { name, file, changes, warnings, isZip } = run
  const open = (): void => {
    onClose()
    openFiles(async () => [{ kind: 'blob', name, blob: file }])
  }
  const footer = (
    <>
      <button onClick={onClose}>Close</button>
      {!isZip && (
        <button className="primary" data-autofocus onClick={open}>
          Open the result
        </button>
      )}
    </>
  )
  return (
    <Dialog title="Exported" width={480} onClose={onClose} footer={footer}>
      <div className={styles.done}>
        <CircleCheck />
        <p className={styles.summary}>
          <strong>{name}</strong>
          <span className="muted">
            {formatBytes(file.size)}
            {isZip && ' · unzip it to load or open the folder'}
          </span>
        </p>
      </div>
      <ul className={styles.list} aria-label="What changed">
        {changes.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <Warnings texts={warnings} />
    </Dialog>
  )
}
