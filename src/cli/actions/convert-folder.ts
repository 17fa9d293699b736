import { mkdir, realpath, rmdir } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import { type Conversion, planFolder } from '../../jobs/export/plan-folder.ts'
import type { FolderFile } from '../../jobs/export/folder.ts'
import type { Written } from '../../jobs/export/write.ts'
import { cannotWrite } from '../file-error.ts'
import { listLocations } from '../locations.ts'
import { openOptionsOf } from '../options.ts'
import { exists, writeOutput } from '../output-file.ts'
import { isPattern, patternFolder } from '../pattern.ts'
import { withHost } from '../pool.ts'
import {
  isFromThisRun,
  markFinished,
  markUnfinished,
  removePartials,
  requireSameBytes,
  unfinishedSince,
} from '../resume.ts'
import { withContext } from '../run.ts'
import { type ConvertOptions, report } from './convert.ts'

export async function convertFolder(
  input: string,
  output: string,
  wanted: Conversion,
  options: ConvertOptions,
): Promise<void> {
  const locations = await inputFiles(input, output)
  await withContext((context) =>
    withHost(async (host) => {
      const folder = await planFolder(locations, openOptionsOf(options), wanted, host, context)
      try {
        const conversion = JSON.stringify([resolve(input), folder.plans.map(({ spec }) => spec)])
        const todo = await unfinished(folder.files, output, conversion, options.force ?? false, context)
        const written = await writeFiles(todo, output, conversion, host.executor.width, context)
        const bytes = formatBytes(written.reduce((sum, file) => sum + file.bytes, 0))
        const kept = folder.files.length - todo.length
        const summary = `Wrote ${plural(todo.length, 'file')} to ${output} (${bytes})${kept > 0 ? `; ${kept} had been written before` : ''}`
        report(folder.plans, [...folder.warnings, ...written.flatMap((file) => file.warnings)], summary)
      } finally {
        await folder.close()
      }
    }),
  )
}

/** A rerun would read its own output as input. */
/** The files of a folder or a pattern, never with those that an earlier run wrote. */
export async function inputFiles(input: string, output: string): Promise<Location[]> {
  const isWithin = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== '..'
  const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path))
  const [folder, target] = [await real(isPattern(input) ? patternFolder(input) : input), await real(output)]
  if (folder === target || (!isPattern(input) && isWithin(folder, target)))
    throw new UserError(`Write to a folder outside ${input}`)
  const locations = await listLocations(input)
  return isWithin(folder, target) ? locations.filter(({ name }) => !isWithin(target, join(folder, name))) : locations
}

async function unfinished(
  files: FolderFile[],
  output: string,
  conversion: string,
  force: boolean,
  context: Context,
): Promise<FolderFile[]> {
  const since = await unfinishedSince(output, conversion)
  const todo: FolderFile[] = []
  for (const file of files) {
    const path = join(output, file.name)
    if (!(await exists(path))) todo.push(file)
    else if (await isFromThisRun(path, file, since)) continue
    else if (force) todo.push(file)
    else await requireSameBytes(path, file, context)
  }
  return todo
}

/** Several shards at once, so that small ones also keep every core busy. */
async function writeFiles(
  files: FolderFile[],
  output: string,
  conversion: string,
  width: number,
  context: Context,
): Promise<Written[]> {
  const created = await mkdir(output, { recursive: true }).catch(cannotWrite(output))
  await markUnfinished(output, conversion)
  await removePartials(files.map(({ name }) => join(output, name)))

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
      context.onProgress?.({ ...progress, done, total })
    }
    await mkdir(dirname(path), { recursive: true }).catch(cannotWrite(path))
    written.push(await writeOutput(path, true, (sink) => file.write(sink, { signal, onProgress })))
  }
  const writeAll = async (list: FolderFile[]): Promise<void> => {
    const queue = list.values()
    const lane = async (): Promise<void> => {
      for (const file of queue) if (!signal.aborted) await write(file).catch((error: unknown) => failure.abort(error))
    }
    await Promise.all(Array.from({ length: width }, lane))
  }

  // Side files come last, since their presence tells a loader that the folder is whole.
  await writeAll(files.filter((file) => file.isShard))
  await writeAll(files.filter((file) => !file.isShard))
  if (!signal.aborted || written.length === 0) await markFinished(output)
  if (signal.aborted && written.length === 0 && created) await rmdir(output).catch(() => {})
  signal.throwIfAborted()
  return written
}
