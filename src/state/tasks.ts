import { create } from 'zustand'
import { isAbort, messageOf } from '../core/errors.ts'
import type { Context, Progress } from '../formats/context.ts'
import { showMessage } from './messages.ts'

export interface Task {
  id: number
  label: string
  started: number
  progress: Progress | null
  cancel: () => void
}

export const useTasks = create<{ tasks: Task[] }>(() => ({ tasks: [] }))

let lastId = 0

/**
 * Shows progress and a Cancel button if the work lasts. Never rejects: gives undefined if the user or `signal` cancels
 * the work, or if it fails, which is shown as a message.
 */
export async function runTask<Result>(
  label: string,
  work: (context: Context) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const id = ++lastId
  const controller = new AbortController()
  const task: Task = { id, label, started: performance.now(), progress: null, cancel: () => controller.abort() }
  const change = (edit: (tasks: Task[]) => Task[]): void => useTasks.setState(({ tasks }) => ({ tasks: edit(tasks) }))
  change((tasks) => [...tasks, task])
  try {
    return await work({
      signal: signal ? AbortSignal.any([controller.signal, signal]) : controller.signal,
      onProgress: (progress) =>
        change((tasks) => tasks.map((other) => (other.id === id ? { ...task, progress } : other))),
    })
  } catch (error) {
    if (!isAbort(error)) showMessage({ title: `${label} failed`, text: messageOf(error) })
    return undefined
  } finally {
    change((tasks) => tasks.filter((other) => other.id !== id))
  }
}
