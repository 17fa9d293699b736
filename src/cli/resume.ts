import { createHash } from 'node:crypto'
import { appendFileSync, statSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Context } from '../formats/context.ts'
import { parseObject } from '../formats/sidecars/change.ts'
import { filesOf } from '../formats/sources/source.ts'
import type { FolderFile } from '../jobs/export/folder/part.ts'
import type { Executor } from '../jobs/pool/executor.ts'
import { attempt, cannotWrite } from './file-error.ts'
import { fileSource } from './file-source.ts'
import { alreadyExists } from './output-file.ts'

// Each file of a folder appears whole or not at all. Until all are there, a journal in the folder has a line for each.

const JOURNAL = '.stridescope-unfinished'

export interface Entry {
  name: string
  /** A digest of the file's key and of its source's stamp before it was read. Null where that cannot vouch for it. */
  from: string | null
  /** The stamp of what was written. */
  stamp: string
}

/** A file that is moved in or rewritten can keep its size and `mtime`, but no program can set its `ctime`. */
function stampOf(path: string): string | null {
  const found = attempt(
    () => statSync(path, { bigint: true }),
    () => null,
  )
  return found && [found.ino, found.size, found.mtimeNs, found.ctimeNs].join(' ')
}

export function originOf({ source, key }: FolderFile): Entry['from'] {
  const stamps = filesOf(source).map((file) => (file.kind === 'path' ? stampOf(file.path) : null))
  const stamp = key === null || stamps.includes(null) ? null : stamps.join()
  return stamp && createHash('sha256').update(`${stamp} ${key}`).digest('base64')
}

/** The files that an unfinished run of this `command` wrote, and that nothing has touched since. */
export async function readJournal(folder: string, command: string): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>()
  for (const line of (await readFile(join(folder, JOURNAL), 'utf8').catch(() => '')).split('\n')) {
    const entry = parseObject(line) as (Entry & { command: string }) | null
    if (entry?.command === command && entry.stamp === stampOf(join(folder, String(entry.name))))
      entries.set(entry.name, entry)
  }
  return entries
}

export function markWritten(folder: string, command: string, name: string, from: Entry['from']): void {
  const line = JSON.stringify({ command, name, from, stamp: stampOf(join(folder, name)) })
  // A killed run may have left half a line.
  attempt(() => appendFileSync(join(folder, JOURNAL), `\n${line}`), cannotWrite(folder))
}

export async function markFinished(folder: string): Promise<void> {
  await rm(join(folder, JOURNAL), { force: true })
}

/** Without the journal to vouch for it, a file passes only if it holds exactly what would be written. */
export async function requireSameBytes(
  path: string,
  file: FolderFile,
  executor: Executor,
  context: Context,
): Promise<void> {
  const existing = await fileSource(path)
  try {
    let at = 0
    await file.write(
      async (chunks) => {
        for (const chunk of chunks) {
          const fits = at + chunk.length <= existing.length
          if (!fits || Buffer.compare(chunk, await existing.read(at, chunk.length)) !== 0) throw alreadyExists(path)
          at += chunk.length
        }
      },
      context,
      executor,
    )
    if (at !== existing.length) throw alreadyExists(path)
  } finally {
    await existing.close?.()
  }
}
