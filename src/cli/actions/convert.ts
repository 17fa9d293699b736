import { UserError } from '../../core/errors.ts'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Codec } from '../../formats/table.ts'
import { type Target, TARGET_NAMES, targetLike, targetOfName, TARGETS } from '../../formats/writers/targets.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import { describeColumn } from '../../jobs/export/describe.ts'
import { type ExportPlan, planExport } from '../../jobs/export/plan.ts'
import type { Conversion } from '../../jobs/export/plan-folder.ts'
import type { ColumnEdit, RowChoice } from '../../jobs/export/request.ts'
import { writeExport } from '../../jobs/export/write.ts'
import { describeChanges } from '../../jobs/export/proof.ts'
import { namedColumns, resolveEdits } from '../../jobs/rules/columns.ts'
import type { TypedEdit } from '../edit-options.ts'
import { isWebAddress } from '../../formats/sources/address.ts'
import { isFolder } from '../locations.ts'
import { alreadyExists, exists, writeOutput } from '../output-file.ts'
import { isPattern } from '../pattern.ts'
import { withHost } from '../pool.ts'
import { withDataset } from '../run.ts'
import { loadEdits, madeForInput, requireRuleFiles } from '../saved-recipe.ts'
import { printNote } from '../terminal.ts'

export interface ConvertOptions extends OpenOptions {
  recipe?: string
  saveRecipe?: string
  rows?: RowChoice
  drop?: string[]
  compression?: Codec
  format?: Target
  emit?: 'python'
  force?: boolean
}

export async function convert(
  input: string,
  output: string,
  typed: TypedEdit[],
  options: ConvertOptions,
): Promise<void> {
  const { saveRecipe, force = false } = options
  if (options.recipe !== undefined && typed.length > 0)
    throw new UserError('Give a recipe with --recipe or with flags, not both')
  const { edits: given, drop: savedDrop } = await loadEdits(typed, options.recipe)
  await requireRuleFiles(input, given)
  const edits = saveRecipe === undefined ? given : await madeForInput(input, options, given)
  const drop = [...new Set([...savedDrop, ...(options.drop ?? [])])]
  if (saveRecipe !== undefined && !force && (await exists(saveRecipe))) throw alreadyExists(saveRecipe)

  const fromFolder = !isWebAddress(input) && (isPattern(input) || (await isFolder(input)))
  const ontoFolder = (await exists(output)) && (await isFolder(output))
  const toFolder = fromFolder && (ontoFolder || !targetOfName(output))
  if (ontoFolder && !toFolder) throw new UserError(`${output} is a folder; give the name of the file to write`)
  const target = options.format ?? (toFolder ? undefined : fileTarget(output))

  let resolved: ColumnEdit[] = []
  const conversion: Conversion = {
    requestFor(info) {
      resolved = resolveEdits(info, edits)
      const { compression: codec, rows } = options
      return { edits: resolved, target: target ?? targetLike(info.format), codec, rows, drop }
    },
    appliesTo: (info) => edits.length === 0 || edits.some(({ column }) => namedColumns(info, column).length > 0),
  }
  if (options.emit)
    return (await import('./convert-script.ts')).printScript(input, output, conversion, { ...options, toFolder })
  if (toFolder) await (await import('./convert-folder.ts')).convertFolder(input, output, conversion, options)
  else await convertFile(input, output, conversion, options)

  if (saveRecipe === undefined) return
  const { recipeFileText } = await import('../../jobs/export/recipe-file.ts')
  await writeOutput(saveRecipe, force, (sink) => sink([new TextEncoder().encode(recipeFileText(resolved, drop))]))
}

function fileTarget(output: string): Target {
  const target = targetOfName(output)
  if (target) return target
  const suffixes = TARGET_NAMES.flatMap((name) => TARGETS[name].suffixes).join(', ')
  throw new UserError(`The suffix of ${output} names no container; use one of ${suffixes}`)
}

async function convertFile(
  input: string,
  output: string,
  { requestFor }: Conversion,
  options: ConvertOptions,
): Promise<void> {
  await withDataset(input, options, async (dataset, context) => {
    const plan = await planExport(dataset, requestFor(dataset.info), context)
    const { bytes, warnings } = await withHost(({ executor }) =>
      writeOutput(output, options.force ?? false, (sink) => writeExport(dataset, plan, sink, executor, context)),
    )
    report([plan], warnings, `Wrote ${plural(plan.rows.count, 'row')} to ${output} (${formatBytes(bytes)})`)
  })
}

export function report(plans: ExportPlan[], warnings: string[], summary: string): void {
  for (const line of new Set(plans.flatMap(({ spec }) => spec.columns.map(describeColumn)))) printNote(line)
  for (const warning of new Set([...plans.flatMap((plan) => plan.warnings), ...warnings]))
    printNote(`Warning: ${warning}`)
  for (const line of describeChanges(plans)) printNote(line)
  printNote(summary)
}
