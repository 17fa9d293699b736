import { readdir, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { Context } from '../formats/context.ts'
import { isAddress } from '../formats/sources/address.ts'
import { listAddress } from '../formats/sources/list.ts'
import type { Location, UrlLocation } from '../formats/sources/source.ts'
import { cannotRead } from './file-error.ts'
import { networkReady } from './network.ts'
import { isPattern, matchPattern } from './pattern.ts'

export type PathLocation = Extract<Location, { kind: 'path' }>

export async function listRemote(address: string, context: Context): Promise<UrlLocation[]> {
  await networkReady()
  return listAddress(address, context)
}

/** The file itself, what an address stands for, or the files at any depth in a folder. */
export async function listLocations(target: string, context: Context = {}): Promise<Location[]> {
  if (isAddress(target)) return listRemote(target, context)
  if (isPattern(target)) return matchPattern(target, listFolder)
  if (!(await isFolder(target))) return [{ kind: 'path', path: target, name: basename(target) }]
  const files = await listFolder(target)
  if (files.length === 0) throw new UserError(`The folder ${target} holds no files`)
  return files.map((file) => ({ ...file, inFolder: true }))
}

export async function isFolder(path: string): Promise<boolean> {
  return !isPattern(path) && (await stat(path).catch(cannotRead(path))).isDirectory()
}

/** Leaves out hidden entries such as `.git`. Links to files count; links to folders, which can loop, do not. */
export async function listFolder(folder: string, prefix = ''): Promise<PathLocation[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(cannotRead(folder))
  const found: PathLocation[][] = []
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue
    const [path, name] = [join(folder, entry.name), prefix + entry.name]
    // A broken link stays in the list, so that a missing shard is an error and not a shorter data set.
    const kind = entry.isSymbolicLink() ? await stat(path).catch(() => null) : entry
    if (entry.isDirectory()) found.push(await listFolder(path, `${name}/`))
    else if (!kind || kind.isFile()) found.push([{ kind: 'path', path, name }])
  }
  return found.flat()
}
