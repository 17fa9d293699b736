import { CircleAlert, Info, X } from 'lucide-react'
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react'
import { createPortal } from 'react-dom'
import { useStore } from 'zustand'
import type { Message, Task } from '../../state/app/activity.ts'
import type { DatasetState } from '../../state/dataset/dataset.ts'
import { useApp } from '../../state/hooks/app.ts'
import { IconButton } from '../common/IconButton.tsx'
import { ProgressBar } from '../common/ProgressBar.tsx'
import styles from './Activity.module.css'
import { acceptRelease, dismissRelease, useRelease } from './release.ts'

/** Work that ends sooner would only flicker. */
const QUIET_MS = 300
const NOTE_MS = 8000

const RELEASE_TEXTS = {
  ready: 'Reload to use it. The view is kept; a file from your computer has to be chosen again.',
  blocked: 'Other Stridescope tabs still need this version. Close them, then try again.',
}

/** Long work and messages, over whatever is shown. */
export function Activity(): ReactNode {
  const app = useApp()
  const { tasks, message } = useStore(app.activity)
  const { visits } = useStore(app.visits)
  const { current } = useStore(app.navigation)
  // All that is outside a modal dialog lies behind it and takes no clicks.
  const host = useSyncExternalStore(onDialogChange, topDialog)
  return createPortal(
    <div className={styles.activity}>
      <ReleaseOffer />
      {visits.map((visit) => visit !== current && <ExportElsewhere key={visit.id} dataset={visit} />)}
      {tasks.map((task) => (
        <TaskCard key={task.id} task={task} />
      ))}
      {message && <MessageCard message={message} />}
    </div>,
    host,
  )
}

const topDialog = (): Element => [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body

function onDialogChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener)
  observer.observe(document.body, { subtree: true, attributeFilter: ['open'] })
  return () => observer.disconnect()
}

/** An export of a data set that is no longer on the screen, until the user has seen how it ended. */
function ExportElsewhere({ dataset: { exportRun, info } }: { dataset: DatasetState }): ReactNode {
  const { run } = useStore(exportRun)
  if (run.stage === 'running') {
    const label = `Exporting ${run.name}`
    return (
      <TaskCard
        task={{ id: 0, label, progress: run.progress && { ...run.progress, label }, cancel: exportRun.cancel }}
      />
    )
  }
  if (run.stage === 'done')
    return <Card title={`Exported ${run.name}`} text={run.warnings.join(' ')} isNote onDismiss={exportRun.dismiss} />
  return (
    run.error && <Card title={`The export of ${info.name} failed`} text={run.error} onDismiss={exportRun.dismiss} />
  )
}

function ReleaseOffer(): ReactNode {
  const { offer } = useRelease()
  const action = { label: 'Reload', run: () => void acceptRelease() }
  return (
    offer && (
      <Card
        title="A new version is ready"
        text={RELEASE_TEXTS[offer]}
        action={action}
        isNote
        onDismiss={dismissRelease}
      />
    )
  )
}

function TaskCard({ task }: { task: Task }): ReactNode {
  const [shown, setShown] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setShown(true), QUIET_MS)
    return () => clearTimeout(timer)
  }, [])
  if (!shown) return null
  return (
    <div className={styles.card} role="group" aria-label={task.label}>
      <ProgressBar progress={task.progress} label={task.label} onCancel={task.cancel} />
    </div>
  )
}

function MessageCard({ message }: { message: Message }): ReactNode {
  const { showMessage } = useApp().activity
  useEffect(() => {
    if (!message.isNote) return
    const timer = setTimeout(() => showMessage(null), NOTE_MS)
    return () => clearTimeout(timer)
  }, [message, showMessage])
  return <Card {...message} onDismiss={() => showMessage(null)} />
}

function Card({ title, text, action, isNote, onDismiss }: Message & { onDismiss: () => void }): ReactNode {
  const act = (): void => {
    onDismiss()
    action?.run()
  }
  return (
    <div className={`${styles.card} ${styles.message}`} role={isNote ? 'status' : 'alert'}>
      {isNote ? <Info /> : <CircleAlert />}
      <div>
        <b>{title}</b>
        <p>{text}</p>
        {action && <button onClick={act}>{action.label}</button>}
      </div>
      <IconButton Icon={X} label="Dismiss" onClick={onDismiss} />
    </div>
  )
}
