import { UserError } from '../../core/errors.ts'
import { appendRange, type RowRanges } from '../../core/recipe/ranges.ts'
import type { ColumnRecipe } from '../../core/recipe/recipe.ts'
import { globTest } from '../../core/text/glob.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { filesOf, type Location } from '../../formats/sources/source.ts'

/** A folder's name stands for the files in it. */
function pathTest(typed: string): (path: string) => boolean {
  const pattern = typed.normalize().replace(/^\.\/|\/$/g, '')
  const tests = [globTest(pattern), globTest(`${pattern}/*`)]
  return (path) => path === typed || tests.some((test) => test(path.normalize()))
}

/** In the page, a dropped folder's own name comes first. A pattern from the command line starts after it. */
function pathsOf({ kind, name, inFolder }: Location): string[] {
  return kind === 'blob' && !inFolder ? [name, name.slice(name.indexOf('/') + 1)] : [name]
}

/** The rows of the files that match any pattern, or of all without one. Null where no file does. */
export function rowsInFiles({ shards }: Dataset, patterns: string[] = ['*']): RowRanges | null {
  const tests = patterns.map(pathTest)
  const matches = (location: Location): boolean => tests.some((test) => pathsOf(location).some(test))
  const ranges: RowRanges = []
  let found = false
  for (const { location, firstRow, rows } of shards) {
    const isWhole = matches(location)
    if (isWhole) appendRange(ranges, firstRow, firstRow + rows)
    else if (location.bundle?.of === 'pictures')
      for (const [row, file] of filesOf(location).entries())
        if (matches(file)) appendRange(ranges, firstRow + row, firstRow + row + 1)
    found ||= isWhole
  }
  return found || ranges.length > 0 ? ranges : null
}

/** A pattern that matches nothing in the whole input is a slip, or was meant for another folder. */
export function requireFiles(edits: ColumnRecipe[], paths: string[]): void {
  const patterns = edits.flatMap(({ rules = [] }) => rules.flatMap(({ rows }) => rows.in ?? []))
  const unmatched = patterns.find((pattern) => !paths.some(pathTest(pattern)))
  if (unmatched === undefined) return
  const example = paths.find(pathTest(`*${unmatched}*`)) ?? paths[0]
  throw new UserError(
    `A rule is for the files "${unmatched}", but none matches. A pattern covers the whole path, such as ${example}`,
  )
}
