import { UserError } from '../core/errors.ts'
import { apart, openCollection } from '../dataset/collection.ts'
import type { OpenOptions } from '../dataset/dataset.ts'
import type { TypedEdit } from '../jobs/export/edit-flags.ts'
import type { Depth } from '../jobs/scan/plan.ts'
import type { ScanReport } from '../jobs/scan/report.ts'
import { type Scan, scanCollection } from '../jobs/scan/scan.ts'
import { listLocations } from './locations.ts'
import { openOptionsOf } from './options.ts'
import { withHost } from './pool.ts'
import { printWarnings, withContext } from './run.ts'
import { loadEdits, requireRuleFiles } from './saved-recipe.ts'

export interface ScanOptions extends OpenOptions {
  recipe?: string
  sample?: number
  json?: boolean
}

/** The pass over a file or folder, as `stats` and `check` ask for it. `--column` also says which columns to read. */
export async function scanTarget(
  target: string,
  typed: TypedEdit[],
  options: ScanOptions,
  depth: Depth,
): Promise<Scan> {
  const { edits } = await loadEdits(typed, options.recipe)
  await requireRuleFiles(target, edits)
  const named = typed.flatMap(({ column }) => column ?? [])
  const request = {
    options: openOptionsOf({ ...options, column: named }),
    depth,
    edits,
    columns: named.length > 0 ? named : undefined,
    sample: { rows: options.sample },
  }
  return withContext((context) =>
    withHost(async (host) => {
      const { members } = await openCollection(await listLocations(target, context), host, context)
      return scanCollection({ ...request, members: members.flatMap(apart) }, host, context)
    }),
  )
}

/** Prints the data sets' warnings, and fails if one could not be read. Call it once the rest has been printed. */
export function reportTrouble({ datasets }: ScanReport): void {
  datasets.forEach(printWarnings)
  const errors = datasets.flatMap(({ name, error }) =>
    error ? [error.includes(name) ? error : `${name}: ${error}`] : [],
  )
  if (errors.length > 0) throw new UserError(errors.join('; '))
}
