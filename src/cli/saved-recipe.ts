import { readFile } from 'node:fs/promises'
import { UserError } from '../core/errors.ts'
import { openCollection } from '../dataset/collection.ts'
import type { Dataset, OpenOptions } from '../dataset/dataset.ts'
import { openMember } from '../dataset/open.ts'
import { isBare, type TypedEdit } from '../jobs/export/edit-flags.ts'
import { namedColumns, resolveEdits } from '../jobs/rules/columns.ts'
import { requireFiles } from '../jobs/rules/files.ts'
import { withFingerprints } from '../jobs/rules/fingerprint.ts'
import { cannotRead } from './file-error.ts'
import { listLocations } from './locations.ts'
import { openSource } from './open-source.ts'
import { openOptionsOf } from './options.ts'
import { withContext } from './run.ts'

/** The typed edits, or those of the saved recipe. Beside one, `--column` may only say which columns to look at. */
export async function loadEdits(typed: TypedEdit[], path?: string): Promise<{ edits: TypedEdit[]; drop: string[] }> {
  if (path === undefined) return { edits: typed, drop: [] }
  if (!typed.every(isBare)) throw new UserError('Give a recipe with --recipe or with flags, not both')
  const { parseRecipeFile } = await import('../jobs/export/recipe-file.ts')
  return parseRecipeFile(await readFile(path).catch(cannotRead(path)), path)
}

/** Refuses rules for files that the input lacks. */
export async function requireRuleFiles(input: string, edits: TypedEdit[]): Promise<void> {
  if (!edits.some(({ rules = [] }) => rules.some(({ rows }) => rows.in))) return
  const paths = (await listLocations(input)).map(({ name }) => name)
  requireFiles(edits, paths)
}

/** The edits, with the input's fingerprints where they name rows by number. Call it before the input can be replaced. */
export async function madeForInput(input: string, options: OpenOptions, edits: TypedEdit[]): Promise<TypedEdit[]> {
  if (!edits.some(({ rules = [] }) => rules.some(({ rows }) => rows.at))) return edits
  return withContext(async (context) => {
    const { members } = await openCollection(await listLocations(input), { openSource }, context)
    const datasets: Dataset[] = []
    try {
      for (const member of members.filter(({ error }) => !error))
        datasets.push(await openMember(member, openOptionsOf(options), { openSource }, context))
      const holder = datasets.find(({ info }) => edits.every(({ column }) => namedColumns(info, column).length > 0))
      return holder ? await withFingerprints(datasets, resolveEdits(holder.info, edits), context) : edits
    } finally {
      for (const dataset of datasets) await dataset.close()
    }
  })
}
