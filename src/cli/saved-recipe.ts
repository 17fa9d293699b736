import { readFile } from 'node:fs/promises'
import { UserError } from '../core/errors.ts'
import { apart, openCollection } from '../dataset/collection.ts'
import type { Dataset, OpenOptions } from '../dataset/dataset.ts'
import { openMember } from '../dataset/open.ts'
import { membersCalled } from '../jobs/export/conversion.ts'
import { isBare, mergeEdits, type TypedEdit } from '../jobs/export/edit-flags.ts'
import { matchColumns, namedColumns } from '../jobs/rules/columns.ts'
import { requireFiles } from '../jobs/rules/files.ts'
import { withFingerprints } from '../jobs/rules/fingerprint.ts'
import { listInput } from './actions/convert-input.ts'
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
export async function madeForInput(
  input: string,
  options: OpenOptions & { file?: string[]; dataset?: string },
  edits: TypedEdit[],
): Promise<TypedEdit[]> {
  if (!edits.some(({ rules = [] }) => rules.some(({ rows }) => rows.at))) return edits
  return withContext(async (context) => {
    const { locations } = await listInput(input, options.file)
    const { members: all } = await openCollection(locations, { openSource }, context)
    const members = options.dataset === undefined ? all : membersCalled(all, options.dataset)
    const datasets: Dataset[] = []
    try {
      for (const member of members.flatMap(apart).filter(({ error }) => !error))
        datasets.push(await openMember(member, openOptionsOf(options), { openSource }, context))
      const named = edits.flatMap((edit) => {
        const holders = datasets.filter(({ info }) => namedColumns(info, edit.column).length > 0)
        // Where none has the column, the first says so.
        const asked = holders.length > 0 ? holders : datasets
        const columns = new Set(asked.flatMap(({ info }) => matchColumns(info, edit.column)))
        return Array.from(columns, (column) => ({ ...edit, column }))
      })
      return datasets.length > 0 ? await withFingerprints(datasets, mergeEdits(named), context) : edits
    } finally {
      for (const dataset of datasets) await dataset.close()
    }
  })
}
