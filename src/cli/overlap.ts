import { realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { Location } from '../formats/sources/source.ts'
import { attempt } from './file-error.ts'

// Two paths can be one file through a link, a mount or a file system that ignores case, so names prove nothing.

/** With every link resolved, also where the end of the path does not exist yet. */
export async function realPlace(path: string): Promise<string> {
  const parent = dirname(path)
  const found = attempt(
    () => statSync(path, { throwIfNoEntry: false }) && realpathSync.native(path),
    () => null,
  )
  return found ?? (parent === path ? path : join(await realPlace(parent), basename(path)))
}

/** Of real places. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

async function identityOf(path: string): Promise<string> {
  const found = attempt(
    () => statSync(path, { bigint: true, throwIfNoEntry: false }),
    () => null,
  )
  // Some network file systems number no file.
  return found?.ino ? `${found.dev}:${found.ino}` : realPlace(path)
}

export function pathsOf(locations: Location[]): string[] {
  return locations.flatMap((location) => (location.kind === 'path' ? [location.path] : []))
}

/** Refuses to write any of `outputs` over one of `others`, which are `what`. */
export async function requireApart(outputs: string[], others: string[], what: string): Promise<void> {
  const taken = new Map<string, string>()
  for (const path of others) taken.set(await identityOf(path), path)
  for (const output of outputs) {
    const same = taken.get(await identityOf(output))
    if (same === undefined) continue
    throw new UserError(
      `${output} is ${same === output ? '' : `the same file as ${same}, `}${what}; write somewhere else`,
    )
  }
}
