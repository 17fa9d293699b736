import { UserError } from './errors.ts'
import { formatBytes } from './text/format.ts'

const MiB = 2 ** 20

export const LIMITS = {
  rank: 32,
  /** Element and byte offsets within one tensor are 32-bit. */
  tensorBytes: 2 ** 31 - 1,
  /** Parquet stores a page's sizes as int32. */
  pageBytes: 2 ** 31 - 1,
  metadataBytes: 256 * MiB,
  nesting: 64,
  /** A tensor takes about 25, and each may leave an object in memory. */
  pickleSteps: 2 ** 22,
  /** Empty rows take no room, so a tiny file can declare more than could ever be gone through. */
  rowsPerByte: 2 ** 16,
} as const

/** Call before allocating any size that a file declares. */
export function checkSize(what: string, bytes: number, limit: number): void {
  if (!Number.isFinite(bytes) || bytes < 0) throw new UserError(`${what} has an invalid size; the file is damaged`)
  if (bytes > limit)
    throw new UserError(`${what} takes ${formatBytes(bytes)}, above the limit of ${formatBytes(limit)}`)
}
