import type { WorkerCall } from '../../worker/client.ts'
import type { Destination } from '../../worker/destination.ts'

/** What the state needs of the browser, so that a test can stand in for it. */
export interface Shell {
  connect(onCrash: (error: Error) => void): WorkerCall
  location: Pick<Location, 'href'>
  history: Pick<History, 'state' | 'pushState' | 'replaceState'>
  /** The code that shows a data set. It loads while the worker reads the file. */
  loadWorkspace(): Promise<void>
  chooseDestination(name: string, expectedBytes: number): Promise<Destination>
  /** Texts that outlast a reload, and go with the tab. Null is none. */
  kept(key: string): string | null
  keep(key: string, text: string | null): void
  saveBlob(name: string, blob: Blob): void
}
