import { create } from 'zustand'
import { isAbort, messageOf } from '../core/errors.ts'
import type { Progress } from '../formats/context.ts'
import type { ExportRequest } from '../jobs/export/request.ts'
import { call } from '../worker/client.ts'
import type { Destination } from '../worker/destination.ts'
import { onDatasetChange } from './dataset.ts'
import { saveBlob } from './save.ts'

export type ExportRun =
  | { stage: 'idle'; error?: string; cancelled?: true }
  | { stage: 'running'; name: string; progress: Progress | null }
  | { stage: 'done'; name: string; file: Blob; warnings: string[]; isZip: boolean }

export const useExportRun = create<{ run: ExportRun }>(() => ({ run: { stage: 'idle' } }))

/** A smaller export is simply downloaded, with no question asked. */
const MEMORY_BYTES = 128 * 2 ** 20

let running: AbortController | undefined

const set = (run: ExportRun): void => useExportRun.setState({ run })

function chooseDestination(name: string, expectedBytes: number): Destination | Promise<Destination> {
  if (expectedBytes < MEMORY_BYTES) return 'memory'
  const { showSaveFilePicker } = window as { showSaveFilePicker?: (options: object) => Promise<FileSystemFileHandle> }
  return showSaveFilePicker?.({ suggestedName: name }) ?? 'scratch'
}

/** Call from a click, which the file picker needs. */
export async function startExport(request: ExportRequest, suggestedName: string, expectedBytes: number): Promise<void> {
  const warnOnLeaving = (event: Event): void => event.preventDefault()
  const { signal } = (running = new AbortController())
  addEventListener('beforeunload', warnOnLeaving)
  try {
    const destination = await chooseDestination(suggestedName, expectedBytes)
    const name = typeof destination === 'string' ? suggestedName : destination.name
    const onProgress = (progress: Progress | null): void => set({ stage: 'running', name, progress })
    onProgress(null)
    const { file, warnings } = await call('runExport', { request, destination }, { signal, onProgress })
    if (typeof destination === 'string') saveBlob(name, file)
    set({ stage: 'done', name, file, warnings, isZip: Boolean(request.folder) })
  } catch (error) {
    set(isAbort(error) ? { stage: 'idle', cancelled: true } : { stage: 'idle', error: messageOf(error) })
  } finally {
    removeEventListener('beforeunload', warnOnLeaving)
  }
}

export function cancelExport(): void {
  running?.abort()
}

export function dismissExport(): void {
  if (useExportRun.getState().run.stage !== 'running') set({ stage: 'idle' })
}

onDatasetChange(cancelExport)
