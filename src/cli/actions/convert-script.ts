import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { planExport } from '../../jobs/export/plan.ts'
import { type Conversion, planFolder } from '../../jobs/export/plan-folder.ts'
import { folderScript } from '../../jobs/script/folder-script.ts'
import { fileScript, type ScriptPaths } from '../../jobs/script/script.ts'
import { isFolder } from '../locations.ts'
import { openOptionsOf } from '../options.ts'
import { isPattern, patternFolder } from '../pattern.ts'
import { withHost } from '../pool.ts'
import { withContext, withDataset } from '../run.ts'
import { printCode, printNote } from '../terminal.ts'
import { inputFiles } from './convert-folder.ts'
import type { ConvertOptions } from './convert.ts'

interface Emitted {
  script: string
  warnings: string[]
}

/** Prints the script for a conversion, and writes nothing. */
export async function printScript(
  input: string,
  output: string,
  conversion: Conversion,
  options: ConvertOptions & { toFolder: boolean },
): Promise<void> {
  if (options.saveRecipe !== undefined) throw new UserError('--emit writes nothing, so it cannot go with --save-recipe')
  const { script, warnings } = await (options.toFolder ? forFolder : forFile)(input, output, conversion, options)
  for (const warning of new Set(warnings)) printNote(`Warning: ${warning}`)
  printCode(script)
}

/** Absolute, so that the script runs from any directory. A URI is left to pyarrow. */
function pathsOf(input: string, output: string, { force = false }: ConvertOptions): ScriptPaths {
  const absolute = (path: string): string => (/^[a-z][a-z\d+.-]+:\/\//i.test(path) ? path : resolve(path))
  return { input: absolute(input), output: absolute(output), force }
}

function forFile(input: string, output: string, { requestFor }: Conversion, options: ConvertOptions): Promise<Emitted> {
  return withDataset(input, options, async (dataset, context) => {
    const plan = await planExport(dataset, requestFor(dataset.info), context)
    const { location } = dataset.shards[0]
    let [source, fromFolder] = [input, dataset.shards.length > 1]
    if (location.kind === 'url') source = location.url
    else if (isPattern(input)) [source, fromFolder] = [patternFolder(input), true]
    else fromFolder = await isFolder(input)
    const script = await fileScript(dataset, plan, { ...pathsOf(source, output, options), fromFolder }, context)
    return { script, warnings: plan.warnings }
  })
}

async function forFolder(
  input: string,
  output: string,
  conversion: Conversion,
  options: ConvertOptions,
): Promise<Emitted> {
  const locations = await inputFiles(input, output)
  const paths = isPattern(input)
    ? pathsOf(patternFolder(input), output, options)
    : { ...pathsOf(input, output, options), listed: locations.map(({ name }) => name) }
  return withContext((context) =>
    withHost(async (host) => {
      const folder = await planFolder(locations, openOptionsOf(options), conversion, host, context)
      try {
        const warnings = [...folder.warnings, ...folder.plans.flatMap((plan) => plan.warnings)]
        const sides = folder.files.filter(({ isShard }) => !isShard)
        return { script: await folderScript({ ...folder, sides }, paths, host.openSource, context), warnings }
      } finally {
        await folder.close()
      }
    }),
  )
}
