import { CircleAlert, Info, X } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { type Message, showMessage, useMessage } from '../../state/messages.ts'
import { type Task, useTasks } from '../../state/tasks.ts'
import { ProgressBar } from '../common/ProgressBar.tsx'
import styles from './Activity.module.css'
import { ReleaseOffer } from './ReleaseOffer.tsx'

/** Work that ends sooner would only flicker. */
const QUIET_MS = 300
const NOTE_MS = 8000

/** Long work and messages, over whatever page is shown. */
export function Activity(): ReactNode {
  const tasks = useTasks((state) => state.tasks)
  const message = useMessage((state) => state.message)
  return (
    <div className={styles.activity}>
      <ReleaseOffer />
      {tasks.map((task) => (
        <TaskCard key={task.id} task={task} />
      ))}
      {message && <MessageCard message={message} />}
    </div>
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
  const { title, text, action, isNote } = message
  useEffect(() => {
    if (!message.isNote) return
    const timer = setTimeout(() => showMessage(null), NOTE_MS)
    return () => clearTimeout(timer)
  }, [message])
  const act = (): void => {
    showMessage(null)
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
      <button className="quiet icon" aria-label="Dismiss" title="Dismiss" onClick={() => showMessage(null)}>
        <X />
      </button>
    </div>
  )
}
