import { checkSize, LIMITS } from '../../core/limits.ts'
import type { Context } from '../../formats/context.ts'
import { isFaultOfFile, type Location } from '../../formats/sources/source.ts'
import type { SourcePool } from './source-pool.ts'

/** Files in different places are never one data set, whatever their schemas. */
export interface Place {
  key: string
  /** Each is taken from the files' names where it is left out. */
  config?: string
  split?: string
  name?: string
  /** Set where the files are known to be one data set, so that a difference between them is an error to explain. */
  isWhole?: boolean
  error?: string
  warnings?: string[]
}

/** What side files say of the files around them. Null stands for a file that the library itself would not load. */
export type Declaration = Map<Location, Place | null>

/** Null for a file that cannot be read. */
export type ReadText = (location: Location) => Promise<string | null>

/** Finds one library's side files among the files. */
export type Declarer = (files: Location[], read: ReadText) => Declaration | Promise<Declaration>

export function textReader(pool: SourcePool, context: Context): ReadText {
  return async (location) => {
    try {
      const source = await pool.open(location, context)
      checkSize(location.name, source.length, LIMITS.metadataBytes)
      return new TextDecoder().decode(await source.read(0, source.length, context))
    } catch (error) {
      if (isFaultOfFile(error)) return null
      throw error
    }
  }
}
