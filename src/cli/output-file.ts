import {
  closeSync,
  fchmodSync,
  fchownSync,
  lstatSync,
  openSync,
  renameSync,
  statSync,
  writev,
  writevSync,
} from 'node:fs'
import { lstat, readdir, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { UserError } from '../core/errors.ts'
import type { Sink } from '../jobs/export/sink.ts'
import { attempt, cannotWrite } from './file-error.ts'

const PARTIAL = /^\.(.*)\.(\d+)-\d+\.stridescope-partial$/s
/** Leaves room for the rest within a name's 255 bytes. */
const STEM_LENGTH = 48
/** A process of another machine or container may be writing to the same folder, and its id means nothing here. */
const ABANDONED_MS = 60 * 60 * 1000
/** Less is written sooner than another thread wakes. */
const BACKGROUND_BYTES = 2 ** 17

const writeInBackground = promisify(writev)
const ignore = (): undefined => undefined

let written = 0
/** The temporary files that each folder held when this process first wrote to it. */
const partialsByFolder = new Map<string, Promise<string[]>>()

export async function exists(path: string): Promise<boolean> {
  return attempt(
    () => lstatSync(path, { throwIfNoEntry: false }) !== undefined,
    () => false,
  )
}

export function alreadyExists(path: string): UserError {
  return new UserError(`${path} already exists; add --force to replace it`)
}

/** Writes a hidden file beside `path` and renames it when it is whole, so that a failure leaves nothing behind. */
export async function writeOutput<T>(path: string, force: boolean, write: (sink: Sink) => Promise<T>): Promise<T> {
  const failed = cannotWrite(path)
  const refuseExisting = async (): Promise<void> => {
    if (!force && (await exists(path))) throw alreadyExists(path)
  }
  await refuseExisting()
  const stem = basename(path).slice(0, STEM_LENGTH)
  await removeAbandoned(dirname(path), stem)
  const partial = join(dirname(path), `.${stem}.${process.pid}-${++written}.stridescope-partial`)
  const replaced = attempt(() => statSync(path, { throwIfNoEntry: false }), ignore)
  // A private file's rows are never readable by others, not even while they are written.
  const file = attempt(() => openSync(partial, 'wx', replaced ? 0o600 : undefined), failed)
  let isOpen = true
  try {
    const result = await write((chunks) => writeAll(file, chunks).catch(failed))
    // Not every user may give a file away, and not every file system has owners and modes.
    if (replaced) attempt(() => fchownSync(file, replaced.uid, replaced.gid), ignore)
    if (replaced) attempt(() => fchmodSync(file, replaced.mode & 0o777), ignore)
    isOpen = false
    attempt(() => closeSync(file), failed)
    await refuseExisting()
    attempt(() => renameSync(partial, path), failed)
    return result
  } catch (error) {
    if (isOpen) attempt(() => closeSync(file), ignore)
    await rm(partial, { force: true })
    throw error
  }
}

/** What killed runs left: at once for the file that is about to be written, and for others once they have lain idle. */
async function removeAbandoned(folder: string, stem: string): Promise<void> {
  if (!partialsByFolder.has(folder))
    partialsByFolder.set(
      folder,
      readdir(folder).then(
        (names) => names.filter((name) => PARTIAL.test(name)),
        () => [],
      ),
    )
  for (const name of await partialsByFolder.get(folder)!) {
    const [, own, id] = PARTIAL.exec(name)!
    const path = join(folder, name)
    const found = await lstat(path).catch(() => null)
    if (!found || isRunning(Number(id))) continue
    if (own === stem || Date.now() - found.mtimeMs > ABANDONED_MS) await rm(path).catch(() => {})
  }
}

function isRunning(id: number): boolean {
  try {
    // Signal 0 only asks. In a container each run may get the same id, and ours has left nothing yet.
    return id !== process.pid && process.kill(id, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** A write may stop short, as on a disk that is filling up; the next one then names the cause. */
async function writeAll(file: number, chunks: Uint8Array[]): Promise<void> {
  const isSmall = chunks.reduce((bytes, chunk) => bytes + chunk.length, 0) < BACKGROUND_BYTES
  for (let rest = chunks.filter((chunk) => chunk.length > 0); rest.length > 0;) {
    let done = isSmall ? writevSync(file, rest) : (await writeInBackground(file, rest)).bytesWritten
    rest = rest.flatMap((chunk) => {
      const left = chunk.subarray(Math.min(done, chunk.length))
      done -= chunk.length - left.length
      return left.length > 0 ? [left] : []
    })
  }
}
