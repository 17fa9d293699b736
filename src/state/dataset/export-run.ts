import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Progress } from '../../formats/context.ts'
import type { ExportOrder } from '../../jobs/export/order.ts'
import type { Exported } from '../../worker/calls/export.ts'
import { newestWins, type Watched } from '../store.ts'
import type { Scope } from './scope.ts'

export type ExportRun =
  | { stage: 'idle'; error?: string; cancelled?: true }
  | { stage: 'running'; name: string; progress: Progress | null }
  | ({ stage: 'done'; name: string; isZip: boolean } & Exported)

export interface ExportRunner extends Watched<{ run: ExportRun }> {
  /** Call from a click, which the file picker needs. The export goes on while another data set is shown. */
  start: (order: ExportOrder, expectedBytes: number) => Promise<void>
  isRunning(): boolean
  cancel: () => void
  dismiss: () => void
}

export function fileNameOf({ output, toFolder }: ExportOrder): string {
  return toFolder ? `${output}.zip` : output
}

export function createExportRun({ call, shell }: Scope): ExportRunner {
  const store = createStore<{ run: ExportRun }>(() => ({ run: { stage: 'idle' } }))
  const set = (run: ExportRun): void => store.setState({ run })
  const isRunning = (): boolean => store.getState().run.stage === 'running'
  const nextRun = newestWins()

  return {
    ...store,
    async start(order, expectedBytes) {
      const suggestedName = fileNameOf(order)
      const signal = nextRun()
      try {
        const destination = await shell.chooseDestination(suggestedName, expectedBytes)
        const name = typeof destination === 'string' ? suggestedName : destination.name
        const onProgress = (progress: Progress | null): void => set({ stage: 'running', name, progress })
        onProgress(null)
        const exported = await call('runExport', { order, destination }, { signal, onProgress })
        if (typeof destination === 'string') shell.saveBlob(name, exported.file)
        set({ stage: 'done', name, isZip: order.toFolder, ...exported })
      } catch (error) {
        set(isAbort(error) ? { stage: 'idle', cancelled: true } : { stage: 'idle', error: messageOf(error) })
      }
    },
    isRunning,
    cancel: () => void nextRun(),
    dismiss() {
      if (!isRunning()) set({ stage: 'idle' })
    },
  }
}
