import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Context } from '../formats/context.ts'
import type { FolderFile } from '../jobs/export/folder.ts'
import { cannotRead, cannotWrite } from './file-error.ts'
import { fileSource } from './file-source.ts'
import { alreadyExists, PARTIAL_SUFFIX } from './output-file.ts'

// Each file of a folder appears whole or not at all, so a rerun only has to know that those present are its own.

const MARKER = '.stridescope-unfinished'

/** While a folder is being written, a marker in it says by which conversion and since when. */
export async function markUnfinished(folder: string, conversion: string): Promise<void> {
  if ((await unfinishedSince(folder, conversion)) === Infinity)
    await writeFile(join(folder, MARKER), conversion).catch(cannotWrite(folder))
}

export async function markFinished(folder: string): Promise<void> {
  await rm(join(folder, MARKER), { force: true })
}

/** When this same conversion began in the folder, or Infinity if it has not. */
export async function unfinishedSince(folder: string, conversion: string): Promise<number> {
  const path = join(folder, MARKER)
  return (await readFile(path, 'utf8').catch(() => null)) === conversion ? (await stat(path)).mtimeMs : Infinity
}

/** Whether `path` was written since the marker, from a source that has not changed since then. */
export async function isFromThisRun(path: string, { source }: FolderFile, since: number): Promise<boolean> {
  const written = (await stat(path).catch(cannotRead(path))).mtimeMs
  return written >= since && source.kind === 'path' && (await stat(source.path)).mtimeMs <= written
}

/** Without a marker to vouch for it, a file passes only if it holds exactly what would be written. */
export async function requireSameBytes(path: string, file: FolderFile, context: Context): Promise<void> {
  const existing = await fileSource(path)
  try {
    let at = 0
    await file.write(async (chunks) => {
      for (const chunk of chunks) {
        const fits = at + chunk.length <= existing.length
        if (!fits || Buffer.compare(chunk, await existing.read(at, chunk.length)) !== 0) throw alreadyExists(path)
        at += chunk.length
      }
    }, context)
    if (at !== existing.length) throw alreadyExists(path)
  } finally {
    await existing.close?.()
  }
}

/** What a killed run left beside these paths. */
export async function removePartials(paths: string[]): Promise<void> {
  for (const folder of new Set(paths.map(dirname))) {
    for (const name of await readdir(folder).catch(() => []))
      if (name.endsWith(PARTIAL_SUFFIX)) await rm(join(folder, name))
  }
}
