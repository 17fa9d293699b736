import type { Allocate } from '../../core/buffers/allocate.ts'
import { UserError } from '../../core/errors.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Context } from '../context.ts'
import { cutShort } from '../damage.ts'

/** A dropped file, a URL and a path are the same to every reader. */
export interface ByteSource {
  readonly length: number
  /**
   * Exactly `length` bytes, which callers must not write to. A range outside the file is a UserError.
   * With `allocate` they are wanted only once, and a source may put them there.
   */
  read(offset: number, length: number, context?: Context, allocate?: Allocate): Promise<Uint8Array>
  /** Set where each read costs a network round trip, so readers should prefer few large reads. */
  readonly remote?: boolean
  /** Differs between two openings of a file that was written in between. */
  readonly version?: string
  close?(): Promise<void>
}

/**
 * Where a file is, in a form that can be posted to a worker. `name` is its path within what the user opened,
 * and `inFolder` says that this was a folder where the name does not show it. `listedIn` is the name of a served folder,
 * or the address of one on the hub, whose list also gives each file's `bytes`.
 */
export type Location = { name: string; inFolder?: true; listedIn?: string; bytes?: number; bundle?: Bundle } & (
  { kind: 'blob'; blob: Blob } | { kind: 'url'; url: string } | { kind: 'path'; path: string }
)

/** Several files that a data set reads as one shard. Its location is otherwise the first of them, under a new name. */
export type Bundle = { files: (Pick<ByteSource, 'length' | 'version'> & { location: Location })[] } & (
  | { of: 'arrays' }
  /** A row's path starts from `root`. */
  | { of: 'pictures'; root: string; hasLabels: boolean }
)

/** The files that are really there. */
export function filesOf(location: Location): Location[] {
  return location.bundle?.files.map((file) => file.location) ?? [location]
}

export type UrlLocation = Extract<Location, { kind: 'url' }>

/** The server is out of reach or refuses. That says nothing of the file, so it must not pass for damaged or absent. */
export class AccessError extends UserError {}

export function isFaultOfFile(error: unknown): error is UserError {
  return error instanceof UserError && !(error instanceof AccessError)
}

/** A token for the hub, or another one, may help. */
export class LoginError extends AccessError {
  override name = 'LoginError'
}

/** The host's way to read a location: only the command line can open paths. */
export type OpenSource = (location: Location, context: Context) => Promise<ByteSource>

export function hasChanged(name: string): UserError {
  return new UserError(`${name} has changed since it was opened. Start again once it is no longer being written`)
}

export function checkRange(fileLength: number, offset: number, length: number): void {
  if (Number.isInteger(offset + length) && offset >= 0 && length >= 0 && offset + length <= fileLength) return
  throw cutShort(
    `The file is truncated or damaged: it refers to ${formatCount(length)} bytes at ${formatCount(offset)}, but has ${formatCount(fileLength)}`,
  )
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {
    length: bytes.length,
    async read(offset, length) {
      checkRange(bytes.length, offset, length)
      return bytes.subarray(offset, offset + length)
    },
  }
}
