import { UserError } from '../core/errors.ts'
import { plural } from '../core/text/format.ts'
import { openTable } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import type { Dataset, OpenFile, OpenOptions, Reader, Shard } from './dataset.ts'
import { type Member, surveyMembers } from './collection.ts'
import { openFile, shardOpener } from './open-file.ts'
import { describeFile, mergeDescriptions } from './shards/describe.ts'
import { partitionKeys } from './shards/names.ts'
import { SourcePool } from './shards/source-pool.ts'
import { type Survey, surveyOf } from './shards/survey.ts'

/** An open file keeps its footer, its indexes and its last pages. */
const OPEN_FILES = 8
const LISTED_GROUPS = 20
/** Among many files, a first dimension shorter than this is more likely a clip's frames than a batch. */
const LEAST_BATCH = 100

/** The files hold more than one data set, so the user has to choose; see `openCollection`. */
export class SeveralDatasetsError extends UserError {
  override name = 'SeveralDatasetsError'

  constructor(groups: Member[]) {
    const lines = groups
      .slice(0, LISTED_GROUPS)
      .map(
        ({ name, shards, size, error }) =>
          `  ${name} (${plural(shards.length, 'file')}, ${error ? 'cannot be read' : plural(size!.rows, 'row')})`,
      )
    if (groups.length > LISTED_GROUPS) lines.push(`  and ${groups.length - LISTED_GROUPS} more`)
    super([`The files hold ${plural(groups.length, 'separate data set')}; open one of them:`, ...lines].join('\n'))
  }
}

interface Chosen {
  name: string
  surveys: Survey[]
  sideFiles: Location[]
  options: OpenOptions
  /** The first file, where it is open already. */
  first?: OpenFile
}

function decided(options: OpenOptions, rowsAxisOn: boolean): OpenOptions {
  return { ...options, rowsAxis: rowsAxisOn ? 0 : undefined }
}

/** numpy saves a transposed array in Fortran order, so a folder may hold both, but a column has one permutation. */
function mixesOrders(surveys: Survey[]): boolean {
  return (
    new Set(surveys.map(({ description }) => description.columns.map(({ permutation }) => permutation).join(';')))
      .size > 1
  )
}

async function chooseOne(
  location: Location,
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<Chosen> {
  const source = await pool.open(location, context)
  const first = await openFile(source, options, context)
  const survey = surveyOf(location, source.length, first.table, describeFile(first))
  const on = survey.description.rowsAxis === 'on'
  return { name: location.name, surveys: [survey], sideFiles: [], options: decided(options, on), first }
}

async function chooseAmong(
  locations: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<Chosen> {
  const fixed = decided(options, options.rowsAxis === 0)
  const groups = await surveyMembers(locations, fixed, pool, context)
  if (groups.length > 1) throw new SeveralDatasetsError(groups)
  const [{ name, shards, surveys, sideFiles, error }] = groups
  if (error) throw new UserError(error)
  if (shards.length === 1) return { ...(await chooseOne(shards[0], options, pool, context)), name, sideFiles }
  if (options.rowsAxis === 'auto' && surveys[0].description.rowsAxis === 'available') {
    const { rows } = await openTable(await pool.open(shards[0], context), options, context)
    if (rows >= LEAST_BATCH) return chooseAmong(locations, decided(options, true), pool, context)
  }
  if (!options.rowMajor && mixesOrders(surveys))
    return chooseAmong(locations, { ...fixed, rowMajor: true }, pool, context)
  return { name, surveys, sideFiles, options: fixed }
}

function assemble({ name, surveys, sideFiles, options, first }: Chosen, pool: SourcePool): Dataset {
  const files = surveys.map(({ location, rows }) => ({ id: Math.random(), location, options, rows }))
  const open = shardOpener(pool, OPEN_FILES, first && [[files[0].id, first]])
  const shards: Shard[] = []
  let rows = 0
  for (const file of files) {
    shards.push({
      location: file.location,
      file,
      firstRow: rows,
      rows: file.rows,
      open: (context) => open(file, context),
    })
    rows += file.rows
  }
  // A shard without rows has no first cell to tell what its columns hold.
  const telling = rows > 0 ? surveys.filter((survey) => survey.rows > 0) : surveys
  const description = mergeDescriptions(
    telling.map(({ location, description }) => ({ name: location.name, description })),
  )
  const { format, codec } = telling[0]
  const bytes = surveys.reduce((sum, survey) => sum + survey.bytes, 0)
  const partitions = [...new Set(shards.flatMap(({ location }) => partitionKeys(location.name)))].filter(
    (key) => !description.fields.some((field) => field.name === key),
  )
  const info = { name, format, codec, rows, bytes, files: shards.length, partitions, warnings: [], ...description }
  return { info, options, shards, sideFiles, close: () => pool.close() }
}

/** Opens one file, or the one data set among several. Throws a SeveralDatasetsError where there are more. */
export async function openDataset(
  locations: Location[],
  options: OpenOptions,
  host: Reader,
  context: Context,
): Promise<Dataset> {
  const pool = new SourcePool(host.openSource)
  try {
    const chosen = await (locations.length === 1
      ? chooseOne(locations[0], options, pool, context)
      : chooseAmong(locations, options, pool, context))
    return assemble(chosen, pool)
  } catch (error) {
    await pool.close()
    throw error
  }
}

export function openMember(
  { shards, sideFiles }: Member,
  options: OpenOptions,
  host: Reader,
  context: Context,
): Promise<Dataset> {
  return openDataset([...shards, ...sideFiles], options, host, context)
}
