import { containerOfName } from '../../formats/containers.ts'
import { literalPattern } from '../../core/recipe/rules.ts'
import type { Context } from '../../formats/context.ts'
import type { OpenSource } from '../../formats/sources/source.ts'
import { copiedFile } from '../export/folder/files.ts'
import type { FolderFile } from '../export/folder/part.ts'
import type { FolderPlan } from '../export/folder/plan.ts'
import { isDescription } from '../export/folder/side-files.ts'
import { folderOf, isClutter, patternOf } from '../../dataset/shards/names.ts'
import { conversionCode, type ConversionFields, conversionFields } from './conversion.ts'
import { call, type Code, code, dict, multiline, tuple, type Value } from './literal.ts'
import { cannotScript } from './refusal.ts'
import { type ScriptPaths, scriptText } from './script.ts'
import { Recipes } from './steps.ts'

/**
 * A script that converts a folder shard by shard. Given `listed`, every file that the folder now holds, the script lists
 * it again when it runs; otherwise it takes just the planned files.
 */
export async function folderScript(
  { parts, plans, files }: FolderPlan,
  paths: ScriptPaths & { listed?: string[] },
  openSource: OpenSource,
  context: Context,
): Promise<string> {
  const sources = files.map(({ source }) => source)
  const sides = files.filter(({ isShard }) => !isShard)
  if (sides.some(({ name, key }) => key === null && containerOfName(name)))
    throw cannotScript("rewrite LeRobot's table of episodes")
  if (sources.some(({ kind }) => kind === 'url')) throw cannotScript('read a folder from a web address')
  const recipes = new Recipes()
  // Splits that are converted alike share one entry.
  const alike = new Map<string, { fields: ConversionFields; names: string[] }>()
  for (const { dataset, plan, suffix } of parts) {
    if (!plan) continue
    if (plan.rows.count < dataset.info.rows) throw cannotScript('leave rows out of a folder')
    const fields: ConversionFields = {
      suffix,
      ...(await conversionFields(dataset, plan, { recipes, toFolder: true }, context)),
    }
    // Row numbers hold for one data set only.
    const key = fields.shard_rows ? dataset.shards[0].location.name : conversionCode(fields).source
    const names = [...(alike.get(key)?.names ?? []), ...dataset.shards.map(({ location }) => location.name)]
    alike.set(key, { fields, names })
  }

  const known = new Set(sources.map(({ name }) => name))
  const unlessEmpty = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined)
  const changesDescriptions = plans.some(({ spec }) => spec.identity) || sides.some(({ key }) => key === null)
  const conversions = Array.from(alike.values(), ({ fields, names }) =>
    conversionCode({
      shards: fields.shard_rows ? names.map(literalPattern) : patternsFor(names, [...known]),
      ...fields,
    }),
  )
  const keywords = {
    conversions,
    copied: unlessEmpty(sides.map(({ name }) => name).filter((name) => containerOfName(name))),
    names: paths.listed ? undefined : [...known],
    left_out: unlessEmpty((paths.listed ?? []).filter((name) => !known.has(name) && !isClutter(name))),
    descriptions: changesDescriptions ? await descriptionsOf(sides, openSource, context) : undefined,
  }
  return scriptText(paths, recipes, call('folder_tasks', keywords, code('source'), code('output')))
}

/** For `fnmatch`: the widest pattern that fits just these of all the files, or else their names. */
function patternsFor(names: string[], all: string[]): string[] {
  const shared = patternOf(names)
  const [stem, suffix] = [shared.slice(0, shared.lastIndexOf('*')), shared.slice(shared.lastIndexOf('*') + 1)]
  const own = new Set(names)
  const fits = (start: string): boolean =>
    all.every((name) => own.has(name) === (name.startsWith(start) && name.slice(start.length).endsWith(suffix)))
  const prefix = suffix ? ['', folderOf(stem), stem].find(fits) : undefined
  return prefix === undefined ? names.map(literalPattern) : [`${literalPattern(prefix)}*${literalPattern(suffix)}`]
}

/** The script has no YAML library, so it carries these files as they are to be, with a digest of what they were. */
async function descriptionsOf(sides: FolderFile[], openSource: OpenSource, context: Context): Promise<Code> {
  const contentOf = async (file: FolderFile): Promise<Blob> => {
    const parts: Uint8Array<ArrayBuffer>[] = []
    await file.write(async (chunks) => void parts.push(...chunks.map((chunk) => Uint8Array.from(chunk))), context)
    return new Blob(parts)
  }
  const entries: [Value, Value][] = []
  for (const file of sides.filter(({ name }) => isDescription(name))) {
    const [before, after] = [await contentOf(copiedFile(file.source, file.name, openSource)), await contentOf(file)]
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await before.arrayBuffer()))
    const [hex, text] = [Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join(''), await after.text()]
    entries.push([file.name, tuple([hex, text === (await before.text()) ? null : multiline(text)])])
  }
  return dict(entries)
}
