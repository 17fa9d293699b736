import type { Shell } from '../../state/app/shell.ts'
import { createWorkerCall } from '../../worker/client.ts'
import { saveBlob } from '../common/save-blob.ts'
import { loadWorkspace } from './LazyWorkspace.tsx'

/** A smaller export is simply downloaded, with no question asked. */
const MEMORY_BYTES = 128 * 2 ** 20

export function browserShell(): Shell {
  return {
    connect: createWorkerCall,
    location,
    history,
    loadWorkspace,
    saveBlob,
    async chooseDestination(name, expectedBytes) {
      if (expectedBytes < MEMORY_BYTES) return 'memory'
      const { showSaveFilePicker } = window as {
        showSaveFilePicker?: (options: object) => Promise<FileSystemFileHandle>
      }
      try {
        return (await showSaveFilePicker?.({ suggestedName: name })) ?? 'scratch'
      } catch (error) {
        // A frame of another origin may not show the picker.
        if (error instanceof DOMException && error.name === 'SecurityError') return 'scratch'
        throw error
      }
    },
  }
}
