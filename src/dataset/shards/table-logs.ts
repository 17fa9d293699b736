import { UserError } from '../../core/errors.ts'
import { unescaped } from '../../core/text/escapes.ts'
import { plural } from '../../core/text/format.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Declaration, Place, ReadText } from './declaration.ts'
import { partitionsOf } from './names.ts'

// Tables whose log says which of their Parquet files are current. Reading them all would bring back deleted rows.

/** The members of an action that matter here; see PROTOCOL.md of delta-io/delta. */
interface DeltaAction {
  add?: { path: string; deletionVector?: unknown; partitionValues?: Record<string, unknown> }
  remove?: { path: string }
  metaData?: { configuration?: Record<string, string> }
}

const DELTA_LOG = /^(.*\/|)_delta_log\//
const DELTA_COMMIT = /_delta_log\/(\d{20})\.json$/
const ICEBERG_METADATA = /^(.*\/|)metadata\/[^/]*\.metadata\.json(\.gz)?$/
/** A file group, a write token and the time of a commit. The log itself is hidden, and so is not listed. */
const HUDI_BASE_FILE = /_\d+-\d+-\d+_\d{14}(\d{3})?\.parquet$/

function rootsOf(files: Location[], marker: RegExp): Set<string> {
  return new Set(files.flatMap(({ name }) => marker.exec(name)?.[1] ?? []))
}

function parquetIn(files: Location[], root: string): Location[] {
  return files.filter(({ name }) => name.startsWith(root) && name.endsWith('.parquet') && !DELTA_LOG.test(name))
}

function refusal(key: string, kind: string, reason: string): Place {
  const error = `This is ${kind} table, and ${reason}. Write it out as plain Parquet with its own library, or open one of its files alone`
  return { key, isWhole: true, error }
}

function actionsIn(commit: Location, text: string | null): DeltaAction[] {
  try {
    return text!.split('\n').flatMap((line) => (line.trim() ? [{ ...JSON.parse(line) }] : []))
  } catch {
    throw new UserError(`${commit.name} cannot be read`)
  }
}

/** Replays the commits. A UserError says why the files alone do not give the table's rows. */
async function liveFiles(commits: Location[], read: ReadText): Promise<Set<string>> {
  if (commits.length === 0 || commits.some(({ name }, version) => Number(DELTA_COMMIT.exec(name)![1]) !== version))
    throw new UserError('its log no longer holds every commit')
  const live = new Map<string, NonNullable<DeltaAction['add']>>()
  let mapping = 'none'
  for (const commit of commits) {
    const actions = actionsIn(commit, await read(commit))
    // One commit may remove a file and add it again with a deletion vector, in either order.
    for (const { remove } of actions) if (remove) live.delete(unescaped(String(remove.path)))
    for (const { add, metaData } of actions) {
      if (add) live.set(unescaped(String(add.path)), add)
      if (metaData) mapping = metaData.configuration?.['delta.columnMapping.mode'] ?? 'none'
    }
  }
  if (mapping !== 'none') throw new UserError('only its log knows the names of its columns')
  if (live.size === 0) throw new UserError('its latest version has no rows')
  for (const [path, { deletionVector, partitionValues }] of live) {
    if (deletionVector) throw new UserError('it marks deleted rows with deletion vectors, which are not read')
    if (Object.keys(partitionValues ?? {}).some((key) => !partitionsOf(path).has(key)))
      throw new UserError('only its log knows the values of its partitions')
  }
  return new Set(live.keys())
}

/** The files of each Delta table's latest version. The log is left out, since it would be false of an export. */
export async function deltaTables(files: Location[], read: ReadText): Promise<Declaration> {
  const declared: Declaration = new Map()
  for (const root of rootsOf(files, DELTA_LOG)) {
    const log = files.filter(({ name }) => name.startsWith(`${root}_delta_log/`))
    const commits = log.filter(({ name }) => DELTA_COMMIT.test(name))
    const data = new Map(parquetIn(files, root).map((file) => [file.name.slice(root.length), file]))
    for (const file of log) declared.set(file, null)
    try {
      const live = await liveFiles(commits, read)
      const missing = [...live].find((path) => !data.has(path))
      if (missing) throw new UserError(`its log lists ${missing}, which is missing`)
      const passed =
        data.size > live.size ? `, without the ${plural(data.size - live.size, 'file')} that it does not list` : ''
      const warning = `This is a Delta table. Version ${commits.length - 1} is read${passed}. An export is plain Parquet, with no log.`
      const place = { key: `Delta ${root}`, isWhole: true, warnings: [warning] }
      for (const [path, file] of data) declared.set(file, live.has(path) ? place : null)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      const place = refusal(`Delta ${root}`, 'a Delta', error.message)
      for (const file of data.values()) declared.set(file, place)
    }
  }
  return declared
}

/** Iceberg and Hudi keep their logs in Avro. */
export function refusedTables(files: Location[]): Declaration {
  const reason = 'its log, which says which rows are current, is not read'
  const hudi = refusal('Hudi', 'a Hudi', reason)
  const declared: Declaration = new Map(
    files.filter(({ name }) => HUDI_BASE_FILE.test(name)).map((file) => [file, hudi]),
  )
  for (const root of rootsOf(files, ICEBERG_METADATA)) {
    const iceberg = refusal(`Iceberg ${root}`, 'an Iceberg', reason)
    for (const file of parquetIn(files, root)) declared.set(file, iceberg)
  }
  return declared
}
