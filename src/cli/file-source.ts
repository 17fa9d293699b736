import { closeSync, fstatSync, openSync, readSync, type Stats, statSync } from 'node:fs'
import { UserError } from '../core/errors.ts'
import type { Allocate } from '../core/buffers/allocate.ts'
import { type ByteSource, checkRange, hasChanged } from '../formats/sources/source.ts'
import { attempt, cannotRead } from './file-error.ts'

/** One system call reads less than 2 GiB. */
const LARGEST_READ = 2 ** 30
/** In place of a descriptor, whose number the next file may get. */
const CLOSED = -1

/** Not zero-filled and not pooled; and not a Buffer, whose `slice` does not copy. */
const allocateUnfilled: Allocate = (length) => new Uint8Array(Buffer.allocUnsafeSlow(length).buffer)

/** Not the time of the last change of status, which a new link or mode also sets. */
function versionOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`
}

export async function fileSource(path: string): Promise<ByteSource> {
  const failed = cannotRead(path)
  // Asked before opening, which would wait for ever on a pipe.
  const stats = attempt(() => statSync(path), failed)
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? 'a folder' : 'a pipe or device; save the data to a file first'
    throw new UserError(`Cannot read ${path}: it is ${kind}`)
  }
  let fd = attempt(() => openSync(path, 'r'), failed)
  const version = versionOf(stats)

  return {
    length: stats.size,
    version,
    async read(offset, length, context, allocate = allocateUnfilled) {
      checkRange(stats.size, offset, length)
      context?.signal?.throwIfAborted()
      const bytes = allocate(length)
      for (let done = 0; done < length;) {
        const count = attempt(
          () => readSync(fd, bytes, done, Math.min(length - done, LARGEST_READ), offset + done),
          failed,
        )
        if (count === 0) throw new UserError(`${path} changed while it was being read: it is shorter now`)
        done += count
      }
      // Asked afterwards, since a write sets the time before it changes the bytes.
      if (versionOf(fstatSync(fd)) !== version) throw hasChanged(path)
      return bytes
    },
    async close() {
      if (fd !== CLOSED) closeSync(fd)
      fd = CLOSED
    },
  }
}
