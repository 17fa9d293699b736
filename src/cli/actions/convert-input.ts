import { join, posix, sep } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { isWebAddress } from '../../formats/sources/address.ts'
import type { Location } from '../../formats/sources/source.ts'
import { isFolder, listLocations } from '../locations.ts'
import { isWithin, realPlace } from '../overlap.ts'
import { isPattern, patternFolder } from '../pattern.ts'

export interface Input {
  locations: Location[]
  /** Where the files' names start from; null for one file. */
  folder: string | null
  /** Whether everything in that folder is input, so that anything written there would be the next time. */
  isWhole: boolean
}

/** `files` narrows a folder to these of its files. */
export async function listInput(input: string, files: string[] | undefined): Promise<Input> {
  const isWhole = !isWebAddress(input) && (await isFolder(input))
  if (files && !isWhole) throw new UserError(`--file chooses among the files of a folder, which ${input} is not`)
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
  const folder = isWhole ? input : !isWebAddress(input) && isPattern(input) ? patternFolder(input) : null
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
