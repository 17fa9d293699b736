import { createHash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { mkdir, rm, rmdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { formatBytes, formatNames, plural } from '../../core/text/format.ts'
import { containerOfName } from '../../formats/containers.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'
import { openFolder } from '../../jobs/export/folder/open.ts'
import type { FolderFile } from '../../jobs/export/folder/part.ts'
import { type FolderPlan, planFolder } from '../../jobs/export/folder/plan.ts'
import type { Written } from '../../jobs/export/sink.ts'
import type { Executor } from '../../jobs/pool/executor.ts'
import type { Location } from '../../formats/sources/source.ts'
import { attempt, cannotWrite } from '../file-error.ts'
import { listFolder } from '../locations.ts'
import { openOptionsOf } from '../options.ts'
import { exists, writeOutput } from '../output-file.ts'
import { isWithin, pathsOf, realPlace, requireApart } from '../overlap.ts'
import { withHost } from '../pool.ts'
import { type Entry, markFinished, markWritten, originOf, readJournal, requireSameBytes } from '../resume.ts'
import { withContext } from '../run.ts'
import { filesOutside, type Input } from './convert-input.ts'
import { announce, report } from './convert-report.ts'
import type { ConvertOptions } from './convert-options.ts'

/** A folder that is being written. `command` tells this conversion's journal from another's. */
interface Job {
  output: string
  command: string
  force: boolean
  executor: Executor
}

export function withFolderPlan<T>(
  locations: Location[],
  conversion: Conversion,
  options: ConvertOptions,
  work: (plan: FolderPlan, executor: Executor, context: Context) => Promise<T>,
): Promise<T> {
  return withContext((context) =>
    withHost(async (host) => {
      const picksFiles = conversion.edits.some(({ rules = [] }) => rules.some(({ rows }) => rows.in))
      const folder = await openFolder(locations, openOptionsOf(options), host, context, picksFiles)
      try {
        return await work(await planFolder(folder, conversion, host, context), host.executor, context)
      } finally {
        await folder.close()
      }
    }),
  )
}

export async function convertFolder(
  input: Input,
  output: string,
  conversion: Conversion,
  options: ConvertOptions,
): Promise<FolderPlan> {
  const locations = await filesOutside(input, output)
  const command = createHash('sha256')
    .update(JSON.stringify([await realPlace(input.folder!), conversion]))
    .digest('base64')
  return withFolderPlan(locations, conversion, options, async (plan, executor, context) => {
    const job = { output, command, force: options.force ?? false, executor }
    const paths = plan.files.map(({ name }) => join(output, name))
    await requireApart(paths, pathsOf(locations), 'one of the input files')
    if (input.isWhole) await requireOutside(paths, input.folder!)
    if (options.saveRecipe !== undefined) await requireApart([options.saveRecipe], paths, 'one of the output files')

    const journal = await readJournal(output, command)
    const todo = await unfinished(plan.files, journal, job, context)
    const [leftovers, strangers] = await otherFiles(plan.files, journal, output, locations)
    if (strangers.length > 0)
      plan.warnings.push(
        `${output} also holds ${formatNames(strangers)}, which this conversion does not write. A loader may read such files with the rest.`,
      )
    announce(plan)
    for (const name of leftovers) await rm(join(output, name))
    const written = await writeFiles(todo, job, context)

    const bytes = formatBytes(written.reduce((sum, file) => sum + file.bytes, 0))
    const kept = plan.files.length - todo.length
    const summary = `Wrote ${plural(todo.length, 'file')} to ${output} (${bytes})${kept > 0 ? `; ${kept} had been written before` : ''}`
    report(
      plan,
      written.flatMap((file) => file.warnings),
      summary,
    )
    return plan
  })
}

/** An output folder above the input, or with a link into it, can still put files there. */
async function requireOutside(paths: string[], input: string): Promise<void> {
  const source = await realPlace(input)
  for (const folder of new Set(paths.map((path) => dirname(path))))
    if (isWithin(source, await realPlace(folder)))
      throw new UserError(`${folder} lies in the input. Write to a folder outside ${input}`)
}

async function unfinished(
  files: FolderFile[],
  journal: Map<string, Entry>,
  { output, force, executor }: Job,
  context: Context,
): Promise<FolderFile[]> {
  const todo: FolderFile[] = []
  for (const file of files) {
    const path = join(output, file.name)
    const entry = journal.get(file.name)
    if (entry?.from && entry.from === originOf(file)) continue
    if (entry || force || !(await exists(path))) todo.push(file)
    else await requireSameBytes(path, file, executor, context)
  }
  return todo
}

/** What the output holds besides: files that the unfinished run made of shards that are now gone, and others' data. */
async function otherFiles(
  files: FolderFile[],
  journal: Map<string, Entry>,
  output: string,
  inputs: Location[],
): Promise<[leftovers: string[], strangers: string[]]> {
  const planned = new Set(files.map(({ name }) => name))
  const present = await listFolder(output).catch(() => [])
  const others = present.filter(({ name }) => !planned.has(name))
  const read = new Set(others.length > 0 ? await Promise.all(pathsOf(inputs).map(realPlace)) : [])
  const names: string[] = []
  for (const { name, path } of others) if (!read.has(await realPlace(path))) names.push(name)
  return [
    names.filter((name) => journal.has(name)),
    names.filter((name) => !journal.has(name) && containerOfName(name)),
  ]
}

/** Several shards at once, so that small ones also keep every core busy. */
async function writeFiles(
  files: FolderFile[],
  { output, command, executor }: Job,
  context: Context,
): Promise<Written[]> {
  const created = await mkdir(output, { recursive: true }).catch(cannotWrite(output))
  const failure = new AbortController()
  const signal = AbortSignal.any([failure.signal, context.signal!])
  const total = files.reduce((rows, file) => rows + file.rows, 0)
  const written: Written[] = []
  let done = 0
  const write = async (file: FolderFile): Promise<void> => {
    const path = join(output, file.name)
    let counted = 0
    const onProgress: Context['onProgress'] = (progress) => {
      done += progress.done - counted
      counted = progress.done
      context.onProgress?.(file.isShard ? { ...progress, done, total } : progress)
    }
    await checkpoint({ signal })
    attempt(() => mkdirSync(dirname(path), { recursive: true }), cannotWrite(path))
    const from = originOf(file)
    written.push(await writeOutput(path, true, (sink) => file.write(sink, { signal, onProgress }, executor)))
    markWritten(output, command, file.name, from)
  }
  const writeAll = async (list: FolderFile[]): Promise<void> => {
    const queue = list.values()
    const lane = async (): Promise<void> => {
      for (const file of queue) if (!signal.aborted) await write(file).catch((error: unknown) => failure.abort(error))
    }
    await Promise.all(Array.from({ length: executor.width }, lane))
  }

  // Side files come last, since their presence tells a loader that the folder is whole.
  await writeAll(files.filter((file) => file.isShard))
  await writeAll(files.filter((file) => !file.isShard))
  if (!signal.aborted) await markFinished(output)
  if (signal.aborted && written.length === 0 && created) await removeEmpty(output, files)
  signal.throwIfAborted()
  return written
}

async function removeEmpty(output: string, files: FolderFile[]): Promise<void> {
  const folders = new Set(['.'])
  for (const { name } of files)
    for (let folder = dirname(name); !folders.has(folder); folder = dirname(folder)) folders.add(folder)
  const deepestFirst = Array.from(folders, (folder) => join(output, folder)).sort((a, b) => b.length - a.length)
  for (const folder of deepestFirst) await rmdir(folder).catch(() => {})
}
