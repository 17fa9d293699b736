import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'

export function fileLocations(files: Iterable<File>): Location[] {
  return Array.from(files, (blob) => ({ kind: 'blob', name: blob.webkitRelativePath || blob.name, blob }))
}

/** Takes hold of what was dropped, which the browser forgets when the event ends. Folders are walked later. */
export function takeDropped(transfer: DataTransfer): (context: Context) => Promise<Location[]> {
  const files = [...transfer.files]
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null)
  if (!entries.some((entry) => entry.isDirectory)) return async () => fileLocations(files)
  return (context) => walk(entries, context)
}

async function walk(entries: FileSystemEntry[], context: Context): Promise<Location[]> {
  context.signal?.throwIfAborted()
  const found = entries.map(async (entry): Promise<Location[]> => {
    if (entry.isDirectory) {
      // A clone's .git holds a second copy of every shard.
      return entry.name === '.git' ? [] : walk(await childrenOf(entry as FileSystemDirectoryEntry), context)
    }
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
    return [{ kind: 'blob', name: entry.fullPath.slice(1), blob }]
  })
  return (await Promise.all(found)).flat()
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader()
  const children: FileSystemEntry[] = []
  // Chromium gives 100 entries a call.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return children
    for (const entry of batch) children.push(entry)
  }
}
