import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'

// The layout of Hugging Face's cache is that of `utils/_shared_blobs.py` in huggingface_hub.
const SHARED_MARKER = '.huggingface-shared-blobs'
const SHARED_BLOB = /^([0-9a-f]{2})[/\\]\1[0-9a-f]{62}$/

function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

/** The cached repository that `folder` is, or of whose snapshots it is part. */
function cachedRepositoryOf(folder: string): string | null {
  const parts = folder.split(sep)
  const at = parts.findLastIndex(
    (part, index) => /^(datasets|models|spaces)--/.test(part) && (parts[index + 1] ?? 'snapshots') === 'snapshots',
  )
  return at < 0 ? null : parts.slice(0, at + 1).join(sep)
}

/** A snapshot's files are links into REPOSITORY/blobs, and those may be links into the store that all repositories share. */
function isCachedBlob(folder: string, real: string): boolean {
  const repository = cachedRepositoryOf(folder)
  if (repository === null) return false
  if (isInside(join(repository, 'blobs'), real)) return true
  const store = join(dirname(repository), 'blobs')
  return SHARED_BLOB.test(relative(store, real)) && existsSync(join(store, SHARED_MARKER))
}

/** Where a file of `folder` (a real path) really is: null if nowhere, or 'outside' if a link leads out of the folder. */
export async function locate(folder: string, path: string): Promise<{ real: string } | 'outside' | null> {
  const real = await realpath(path).catch(() => null)
  if (real === null) return null
  return isInside(folder, real) || isCachedBlob(folder, real) ? { real } : 'outside'
}
