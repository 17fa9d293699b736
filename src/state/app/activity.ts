import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Context, Progress } from '../../formats/context.ts'
import { anyOf, type Watched } from '../store.ts'

export interface Message {
  title: string
  text: string
  /** Not a failure, so it goes away by itself. */
  isNote?: boolean
  /** A way on. */
  action?: { label: string; run(): void }
}

export interface Task {
  id: number
  label: string
  progress: Progress | null
  cancel: () => void
}

interface ActivityState {
  /** What belongs to no one panel. The newest replaces the last. */
  message: Message | null
  tasks: Task[]
}

export interface Activity extends Watched<ActivityState> {
  showMessage: (message: Message | null) => void
  /**
   * Shows progress and a Cancel button if the work lasts. Never rejects: gives undefined if the user or `signal`
   * cancels the work, or if it fails, which is shown as a message.
   */
  runTask: <Result>(
    label: string,
    work: (context: Context) => Promise<Result>,
    signal?: AbortSignal,
  ) => Promise<Result | undefined>
}

export function createActivity(): Activity {
  const store = createStore<ActivityState>(() => ({ message: null, tasks: [] }))
  const change = (edit: (tasks: Task[]) => Task[]): void => store.setState(({ tasks }) => ({ tasks: edit(tasks) }))
  let lastId = 0

  return {
    ...store,
    showMessage: (message) => store.setState({ message }),
    async runTask(label, work, signal) {
      const id = ++lastId
      const controller = new AbortController()
      const task: Task = { id, label, progress: null, cancel: () => controller.abort() }
      change((tasks) => [...tasks, task])
      try {
        return await work({
          signal: anyOf(controller.signal, signal),
          onProgress: (progress) =>
            change((tasks) => tasks.map((other) => (other.id === id ? { ...task, progress } : other))),
        })
      } catch (error) {
        if (!isAbort(error)) store.setState({ message: { title: `${label} failed`, text: messageOf(error) } })
        return undefined
      } finally {
        change((tasks) => tasks.filter((other) => other.id !== id))
      }
    },
  }
}
