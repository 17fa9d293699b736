import { dirname } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { type Target, TARGET_NAMES, targetOfName, TARGETS } from '../../formats/writers/targets.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import type { ExportPlan } from '../../jobs/export/plan.ts'
import { isFolder } from '../locations.ts'
import { alreadyExists, exists, writeOutput } from '../output-file.ts'
import { isWithin, pathsOf, realPlace, requireApart } from '../overlap.ts'
import { loadEdits, madeForInput, requireRuleFiles } from '../saved-recipe.ts'
import { convertFile } from './convert-file.ts'
import { type Input, listInput } from './convert-input.ts'
import type { ConvertOptions } from './convert-options.ts'

export async function convert(
  path: string,
  output: string,
  typed: TypedEdit[],
  options: ConvertOptions,
): Promise<void> {
  const { saveRecipe, force = false, dataset, rows, leaveOut, leaveOutEpisodes, compression: codec } = options
  if (options.recipe !== undefined && typed.length > 0)
    throw new UserError('Give a recipe with --recipe or with flags, not both')
  const saved = await loadEdits(typed, options.recipe)
  await requireRuleFiles(path, saved.edits)
  const edits = saveRecipe === undefined ? saved.edits : await madeForInput(path, options, saved.edits)
  const drop = [...new Set([...saved.drop, ...(options.drop ?? [])])]

  const input = await listInput(path, options.file)
  const ontoFolder = (await exists(output)) && (await isFolder(output).catch(() => false))
  const toFolder = input.folder !== null && (ontoFolder || !targetOfName(output))
  if (ontoFolder && !toFolder) throw new UserError(`${output} is a folder; give the name of the file to write`)
  const target = options.format ?? (toFolder ? undefined : fileTarget(output))
  const conversion: Conversion = { edits, drop, target, codec, dataset, rows, leaveOut, leaveOutEpisodes }
  if (options.emit)
    return (await import('./convert-script.ts')).printScript(input, output, conversion, { ...options, toFolder })

  if (saveRecipe !== undefined) await requireRoomForRecipe(saveRecipe, input, output, force)
  const plans = toFolder
    ? (await (await import('./convert-folder.ts')).convertFolder(input, output, conversion, options)).plans
    : [await convertFile(input, output, conversion, options)]
  if (saveRecipe !== undefined) await writeRecipe(saveRecipe, plans, drop, force)
}

function fileTarget(output: string): Target {
  const target = targetOfName(output)
  if (target) return target
  const suffixes = TARGET_NAMES.flatMap((name) => TARGETS[name].suffixes).join(', ')
  throw new UserError(`The suffix of ${output} names no container; use one of ${suffixes}`)
}

/** The recipe is written last, when it is too late to fail. */
async function requireRoomForRecipe(path: string, input: Input, output: string, force: boolean): Promise<void> {
  await requireApart([path], [output], 'the output')
  const { isDescription } = await import('../../jobs/export/folder/side-files.ts')
  // An earlier recipe may lie among the input's files.
  const data = input.locations.filter(
    ({ name }) => input.folder === null || !/\.json$/i.test(name) || isDescription(name),
  )
  await requireApart([path], pathsOf(data), 'one of the input files')
  if (await exists(path)) {
    if (await isFolder(path)) throw new UserError(`${path} is a folder; give the name of the file to write`)
    if (!force) throw alreadyExists(path)
  }
  const folder = dirname(path)
  if (!(await exists(folder)) && !isWithin(await realPlace(folder), await realPlace(output)))
    throw new UserError(`Cannot write ${path}: there is no folder ${folder}`)
}

async function writeRecipe(path: string, plans: ExportPlan[], drop: string[], force: boolean): Promise<void> {
  const { recipeFileText } = await import('../../jobs/export/recipe-file.ts')
  const edits = new Map(plans.flatMap(({ request }) => request.edits).map((edit) => [edit.column, edit]))
  await writeOutput(path, force, (sink) => sink([new TextEncoder().encode(recipeFileText([...edits.values()], drop))]))
}
