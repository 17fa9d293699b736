import type { Shell } from '../../state/app/shell.ts'
import { createWorkerCall } from '../../worker/client.ts'
import type { Destination } from '../../worker/destination.ts'
import { saveBlob } from '../common/save-blob.ts'
import { loadWorkspace } from './LazyWorkspace.tsx'

/** A smaller export is simply downloaded, with no question asked. */
const MEMORY_BYTES = 128 * 2 ** 20

/** Where the site has no storage, an export up to this size is still held in memory. */
const LAST_RESORT_BYTES = 2 ** 30

/** A private window may be refused storage, and so is another site's frame where third-party cookies are blocked. */
async function withoutPicker(expectedBytes: number): Promise<Destination> {
  try {
    await navigator.storage.getDirectory()
    return 'scratch'
  } catch {
    return expectedBytes < LAST_RESORT_BYTES ? 'memory' : 'scratch'
  }
}

/** Storage may be refused, or full. The address still holds the view that is on the screen. */
function inTabStorage<Result>(work: (storage: Storage) => Result): Result | null {
  try {
    return work(sessionStorage)
  } catch {
    return null
  }
}

export function browserShell(): Shell {
  return {
    connect: createWorkerCall,
    location,
    history,
    loadWorkspace,
    saveBlob,
    kept: (key) => inTabStorage((storage) => storage.getItem(key)),
    keep(key, text) {
      // First, so that older work cannot come back in place of what did not fit.
      inTabStorage((storage) => storage.removeItem(key))
      if (text !== null) inTabStorage((storage) => storage.setItem(key, text))
    },
    async chooseDestination(name, expectedBytes) {
      if (expectedBytes < MEMORY_BYTES) return 'memory'
      const { showSaveFilePicker } = window as {
        showSaveFilePicker?: (options: object) => Promise<FileSystemFileHandle>
      }
      try {
        return (await showSaveFilePicker?.({ suggestedName: name })) ?? (await withoutPicker(expectedBytes))
      } catch (error) {
        // A frame of another origin may not show the picker.
        if (error instanceof DOMException && error.name === 'SecurityError') return withoutPicker(expectedBytes)
        throw error
      }
    },
  }
}
