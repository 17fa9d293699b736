import { type FileHandle, lstat, open, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { Sink } from '../jobs/export/write.ts'
import { cannotWrite } from './file-error.ts'

export const PARTIAL_SUFFIX = '.stridescope-partial'

export function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false)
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
  const partial = join(dirname(path), `.${basename(path).slice(0, 48)}.${process.pid}-${++written}${PARTIAL_SUFFIX}`)
  const file = await open(partial, 'wx').catch(failed)
  try {
    const result = await write((chunks) => writeAll(file, chunks).catch(failed))
    await file.close().catch(failed)
    await refuseExisting()
    await rename(partial, path).catch(failed)
    return result
  } catch (error) {
    await file.close().catch(() => {})
    await rm(partial, { force: true })
    throw error
  }
}

let written = 0

/** A write may stop short, as on a disk that is filling up; the next one then names the cause. */
async function writeAll(file: FileHandle, chunks: Uint8Array[]): Promise<void> {
  for (let rest = chunks.filter((chunk) => chunk.length > 0); rest.length > 0;) {
    let done = (await file.writev(rest)).bytesWritten
    rest = rest.flatMap((chunk) => {
      const left = chunk.subarray(Math.min(done, chunk.length))
      done -= chunk.length - left.length
      return left.length > 0 ? [left] : []
    })
  }
}
