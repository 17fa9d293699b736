import { UserError } from '../core/errors.ts'
import type { Sink } from '../jobs/export/sink.ts'

/**
 * Where an export goes: a file that the user picked, the site's private storage (from which the page then downloads
 * it), or, for a small one, memory.
 */
export type Destination = FileSystemFileHandle | 'scratch' | 'memory'

interface Output {
  sink: Sink
  finish(): Promise<Blob>
  discard(): Promise<void>
}

/** Missing from TypeScript's types for pages. */
interface SyncHandle {
  write(bytes: Uint8Array, options: { at: number }): number
  close(): void
}

const SCRATCH_FOLDER = 'stridescope-exports'

function inMemory(): Output {
  const parts: Blob[] = []
  return {
    sink: async (chunks) => void parts.push(new Blob(chunks as BlobPart[])),
    finish: async () => new Blob(parts),
    discard: async () => {},
  }
}

/** The browser writes beside the file and replaces it on closing, so a failure leaves it as it was. */
async function inPickedFile(handle: FileSystemFileHandle & { remove?(): Promise<void> }): Promise<Output> {
  const stream = await handle.createWritable()
  return {
    async sink(chunks) {
      for (const chunk of chunks) await stream.write(chunk as BufferSource)
    },
    finish: () => stream.close().then(() => handle.getFile()),
    async discard() {
      await stream.abort()
      // Picking a new name has already made an empty file.
      if ((await handle.getFile()).size === 0) await handle.remove?.()
    },
  }
}

/** Removes the files of tabs that have closed. A page cannot tell when a download ends, so each tab holds a lock on its own. */
export async function clearScratch(): Promise<FileSystemDirectoryHandle> {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(SCRATCH_FOLDER, { create: true })
  for await (const name of folder.keys()) {
    await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && folder.removeEntry(name))
  }
  return folder
}

async function inScratch(): Promise<Output> {
  const [folder, name] = [await clearScratch(), crypto.randomUUID()]
  await new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(null))))
  const handle = await folder.getFileHandle(name, { create: true })
  const file = await (handle as unknown as { createSyncAccessHandle(): Promise<SyncHandle> }).createSyncAccessHandle()
  let at = 0
  return {
    async sink(chunks) {
      for (const chunk of chunks) {
        if (file.write(chunk, { at }) !== chunk.length) throw new DOMException('Short write', 'QuotaExceededError')
        at += chunk.length
      }
    },
    finish: () => (file.close(), handle.getFile()),
    discard: () => (file.close(), folder.removeEntry(name)),
  }
}

/** Nothing is left at the destination unless `write` succeeds. */
export async function writeTo<T>(
  destination: Destination,
  write: (sink: Sink) => Promise<T>,
): Promise<T & { file: Blob }> {
  let output: Output | undefined
  try {
    output =
      destination === 'memory'
        ? inMemory()
        : await (destination === 'scratch' ? inScratch() : inPickedFile(destination))
    return { ...(await write(output.sink)), file: await output.finish() }
  } catch (error) {
    await output?.discard().catch(() => {})
    if (error instanceof DOMException && error.name === 'QuotaExceededError') {
      throw new UserError("The disk, or the browser's share of it, is full. Free some space, or use the command line")
    }
    if (!output && destination === 'scratch') {
      throw new UserError(
        'This window may not use the disk, which a large export needs. Open the site in a tab of its own, over https or on localhost and outside private browsing, or use the command line',
      )
    }
    throw error
  }
}
