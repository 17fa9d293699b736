import type { Context } from '../../formats/context.ts'
import { downloadUrl, isWebAddress } from '../../formats/sources/address.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { ExportPlan } from '../export/plan.ts'
import { conversionCode, conversionFields } from './conversion.ts'
import { libraryFor } from './library.ts'
import { bound, call, type Code, code, indented, literal } from './literal.ts'
import { cannotScript } from './refusal.ts'
import { Recipes } from './steps.ts'

/** Where the script reads and writes unless it is told otherwise. */
export interface ScriptPaths {
  /** The file, or the folder that the shards' names start from. */
  input: string
  output: string
  force: boolean
}

const HEADER = `#!/usr/bin/env python3
"""Converts tensor columns. Made by \`stridescope convert --emit python\`.

Run it with no arguments. With --scheduler ADDRESS it runs one task a shard on Dask.
--input and --output take other paths, or URIs of pyarrow's file systems.
"""`

/** The whole script, given the call that lists its tasks. What is particular to this conversion comes first. */
export function scriptText({ input, output, force }: ScriptPaths, recipes: Recipes, tasks: Code): string {
  const own = [
    `INPUT = ${literal(isWebAddress(input) ? downloadUrl(input).href : input)}\nOUTPUT = ${literal(output)}\nFORCE = ${literal(force)}`,
    ...recipes.functions,
    `def plan_tasks(source: str, output: str) -> "list[Task]":\n${indented(`return ${literal(tasks)}`)}`,
  ].join('\n\n\n')
  const start = 'if __name__ == "__main__":\n    main(plan_tasks, INPUT, OUTPUT, FORCE)'
  const { imports, definitions } = libraryFor(`${own}\n${start}`)
  const divider = '# The rest reads and writes the files, and does not depend on the recipe.'
  return `${HEADER}\n\n${imports}\n\n${[own, divider, ...definitions, start].join('\n\n\n')}\n`
}

/** A script that writes one file. With `fromFolder` it joins the shards, which are named from `paths.input`. */
export async function fileScript(
  dataset: Dataset,
  plan: ExportPlan,
  paths: ScriptPaths & { fromFolder: boolean },
  context: Context,
): Promise<string> {
  const recipes = new Recipes()
  const locations = dataset.shards.map(({ location }) => location)
  if (paths.fromFolder && locations[0].kind === 'url') throw cannotScript('read several files from web addresses')
  const key = dataset.info.partitions.find((name) => !plan.spec.drop.includes(name))
  if (key && !TARGETS[plan.spec.target].bareArray)
    throw cannotScript(`make the column "${key}" from the folders' names`)
  if (dataset.shards.some(({ file }) => file.widenTo)) throw cannotScript('join shards that differ in their nulls')
  const fields = await conversionFields(dataset, plan, { recipes, toFolder: false }, context)
  const conversion = conversionCode({
    shards: paths.fromFolder ? locations.map(({ name }) => name) : undefined,
    ...fields,
    ...(isWebAddress(paths.input) && { read: bound('read_downloaded', { read: fields.read }) }),
  })
  return scriptText(paths, recipes, call('file_tasks', {}, code('source'), code('output'), conversion))
}
