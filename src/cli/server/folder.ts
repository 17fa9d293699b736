import { realpath } from 'node:fs/promises'
import { join, sep } from 'node:path'

function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

/** In Hugging Face's cache, the files of REPOSITORY/snapshots/REVISION are links into REPOSITORY/blobs. */
function cacheBlobsOf(folder: string): string | null {
  const parts = folder.split(sep)
  const at = parts.findLastIndex(
    (part, index) => part === 'snapshots' && /^(datasets|models|spaces)--/.test(parts[index - 1]),
  )
  return at < 0 ? null : join(parts.slice(0, at).join(sep), 'blobs')
}

/** Where a file of `folder` (a real path) really is: null if nowhere, or 'outside' if a link leads out of the folder. */
export async function locate(folder: string, path: string): Promise<{ real: string } | 'outside' | null> {
  const real = await realpath(path).catch(() => null)
  if (real === null) return null
  return [folder, cacheBlobsOf(folder)].some((allowed) => allowed && isInside(allowed, real)) ? { real } : 'outside'
}
