import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { isAddress } from '../../formats/sources/address.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'
import { type Warning, warningTexts } from '../../jobs/export/warnings.ts'
import { folderScript } from '../../jobs/script/folder-script.ts'
import { fileScript, type ScriptPaths } from '../../jobs/script/script.ts'
import { openSource } from '../open-source.ts'
import { printCode } from '../terminal.ts'
import { withFilePlan } from './convert-file.ts'
import { withFolderPlan } from './convert-folder.ts'
import { filesOutside, type Input } from './convert-input.ts'
import type { ConvertOptions } from './convert-options.ts'
import { warn } from './convert-report.ts'

interface Emitted {
  script: string
  warnings: Warning[]
}

/** Prints the script for a conversion, and writes nothing. */
export async function printScript(
  input: Input,
  output: string,
  conversion: Conversion,
  options: ConvertOptions & { toFolder: boolean },
): Promise<void> {
  if (options.saveRecipe !== undefined) throw new UserError('--emit writes nothing, so it cannot go with --save-recipe')
  const { script, warnings } = await (options.toFolder ? forFolder : forFile)(input, output, conversion, options)
  warn(warningTexts(warnings))
  printCode(script)
}

/** Absolute, so that the script runs from any directory. A URI is left to pyarrow. */
function pathsOf(
  { folder, locations: [first] }: Input,
  output: string,
  { force = false }: ConvertOptions,
): ScriptPaths {
  const absolute = (path: string): string => (isAddress(path) ? path : resolve(path))
  const file = first.kind === 'url' ? first.url : first.kind === 'path' ? first.path : first.name
  return { input: absolute(folder ?? file), output: absolute(output), force }
}

function forFile(input: Input, output: string, conversion: Conversion, options: ConvertOptions): Promise<Emitted> {
  const paths = { ...pathsOf(input, output, options), fromFolder: input.folder !== null }
  return withFilePlan(input, conversion, options, async (dataset, plan, context) => ({
    script: await fileScript(dataset, plan, paths, context),
    warnings: plan.warnings,
  }))
}

async function forFolder(
  input: Input,
  output: string,
  conversion: Conversion,
  options: ConvertOptions,
): Promise<Emitted> {
  const locations = await filesOutside(input, output)
  const listed = input.isWhole ? locations.map(({ name }) => name) : undefined
  return withFolderPlan(locations, conversion, options, async (plan, _, context) => ({
    script: await folderScript(plan, { ...pathsOf(input, output, options), listed }, openSource, context),
    warnings: plan.warnings,
  }))
}
