import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { UserError } from '../core/errors.ts'
import { literalPattern } from '../core/recipe/rules.ts'
import { globTest } from '../core/text/glob.ts'

// Where a folder holds several data sets, each is listed under a name such as data/train-*.parquet, which opens it.

export function isPattern(target: string): boolean {
  return target.includes('*') && !existsSync(target)
}

/** The folder from which a pattern's files are named. */
export function patternFolder(pattern: string): string {
  return dirname(pattern.slice(0, pattern.indexOf('*') + 1))
}

/** The files that a path with `*` stands for. A `*` also reaches into folders, as a partitioned table needs. */
export async function matchPattern<File extends { name: string }>(
  pattern: string,
  listFolder: (folder: string) => Promise<File[]>,
): Promise<File[]> {
  const head = pattern.slice(0, pattern.indexOf('*') + 1)
  const parts = pattern.slice(head.search(/[^/\\]*$/)).split('*')
  const matches = globTest(parts.map(literalPattern).join('*'))
  const files = (await listFolder(patternFolder(pattern))).filter(({ name }) => matches(name))
  if (files.length === 0) throw new UserError(`No file matches ${pattern}`)
  return files
}
