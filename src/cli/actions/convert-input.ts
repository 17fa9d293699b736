import { join, posix, sep } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { isAddress } from '../../formats/sources/address.ts'
import type { Location } from '../../formats/sources/source.ts'
import { isFolder, listLocations, listRemote } from '../locations.ts'
import { isWithin, realPlace } from '../overlap.ts'
import { isPattern, patternFolder } from '../pattern.ts'

export interface Input {
  locations: Location[]
  /** Where the files' names start from; null for one file. */
  folder: string | null
  /** Whether everything in that folder is input, so that anything written there would be the next time. */
  isWhole: boolean
}

function noFolder(input: string): UserError {
  return new UserError(`--file chooses among the files of a folder, which ${input} is not`)
}

async function remoteInput(input: string, files: string[] | undefined): Promise<Input> {
  const all = await listRemote(input, {})
  const folder = all[0].listedIn ?? null
  if (!files) return { locations: all, folder, isWhole: false }
  if (folder === null) throw noFolder(input)
  const named = new Map(all.map((location) => [location.name, { ...location, inFolder: undefined }]))
  const missing = files.find((name) => !named.has(name))
  if (missing !== undefined) throw new UserError(`${input} has no file ${missing}`)
  return { locations: Array.from(new Set(files), (name) => named.get(name)!), folder, isWhole: false }
}

/** `files` narrows a folder to these of its files. */
export async function listInput(input: string, files: string[] | undefined): Promise<Input> {
  if (isAddress(input)) return remoteInput(input, files)
  const isWhole = await isFolder(input)
  if (files && !isWhole) throw noFolder(input)
  if (files) {
    const names = new Set(files.map((name) => posix.normalize(name.replaceAll(sep, '/'))))
    const outside = [...names].find((name) => /^(\/|\.\.\/)/.test(name))
    if (outside) throw new UserError(`--file takes a path from ${input} to a file within it, which ${outside} is not`)
    return {
      locations: Array.from(names, (name) => ({ kind: 'path', path: join(input, name), name })),
      folder: input,
      isWhole: false,
    }
  }
  const folder = isWhole ? input : isPattern(input) ? patternFolder(input) : null
  return { locations: await listLocations(input), folder, isWhole }
}

/** The files to convert into a folder, never with those that an earlier run wrote. */
export async function filesOutside({ locations, folder, isWhole }: Input, output: string): Promise<Location[]> {
  const source = await realPlace(folder!)
  const target = await realPlace(output)
  if (!isWithin(source, target)) return locations
  const outside = locations.filter(({ name }) => !isWithin(target, join(source, name)))
  if (isWhole || outside.length === 0) throw new UserError(`Write to a folder outside ${folder}`)
  return outside
}
