import { ListError, UserError } from '../core/errors.ts'
import { formatBytes, plural } from '../core/text/format.ts'
import { CONTAINERS, openTable } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import { findColumns } from '../formats/encodings/find-columns.ts'
import { PictureError } from '../formats/unknown-format.ts'
import type { Location } from '../formats/sources/source.ts'
import { assemble, type Surveyed } from './assemble.ts'
import { collectionOf, type Member, surveyCollection } from './collection.ts'
import type { Dataset, OpenOptions, Reader } from './dataset.ts'
import { errorAmong } from './shards/grouping.ts'
import { isShardedModel, wholeModel } from './shards/model.ts'
import { folderOf } from './shards/names.ts'
import { openTableAt } from './shards/open-table.ts'
import { type PictureFolder, pictureShards } from './shards/pictures.ts'
import { SourcePool } from './shards/source-pool.ts'
import { contentsOf, isSurvey, type Survey, surveyFiles, surveyOf } from './shards/survey.ts'

const LISTED_GROUPS = 20
/** Among many files, a first dimension shorter than this is more likely a clip's frames than a batch. */
const LEAST_BATCH = 100

/** The files hold more than one data set, so the user has to choose; see `openCollection`. */
export class SeveralDatasetsError extends ListError {
  override name = 'SeveralDatasetsError'

  constructor(groups: Member[]) {
    const lines = groups
      .slice(0, LISTED_GROUPS)
      .map(
        ({ name, shards, size, error }) =>
          `  ${name} (${plural(shards.length, 'file')}, ${error ? 'cannot be read' : size!.rows === null ? formatBytes(size!.bytes!) : plural(size!.rows, 'row')})`,
      )
    if (groups.length > LISTED_GROUPS) lines.push(`  and ${groups.length - LISTED_GROUPS} more`)
    super([`The files hold ${plural(groups.length, 'separate data set')}; open one of them:`, ...lines])
  }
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

async function surveyOne(
  location: Location,
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<Surveyed> {
  const opened = await openTableAt(location, options, pool, context)
  const first = { table: opened.table, ...(await findColumns(opened.table, context)) }
  const survey = surveyOf(location, opened, contentsOf(first))
  return { surveys: [survey], options: decided(options, survey.description.rowsAxis === 'on'), first }
}

/** Surveys the shards again for each option that they turn out to need. `known` spares the first time. */
async function surveyShards(
  shards: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
  known?: Survey[],
): Promise<Surveyed> {
  if (shards.length === 1) return surveyOne(shards[0], options, pool, context)
  const fixed = decided(options, options.rowsAxis === 0)
  const files = known ?? (await surveyFiles(shards, fixed, pool, context))
  const surveys = files.filter(isSurvey)
  if (surveys.length === files.length && isShardedModel(surveys))
    return surveyOne(wholeModel(surveys), options, pool, context)
  if (!options.rowMajor && mixesOrders(surveys) && CONTAINERS[surveys[0].format].arrays)
    return surveyShards(shards, { ...options, rowMajor: true }, pool, context)
  const error = errorAmong(files)
  if (error) throw new UserError(error)
  if (options.rowsAxis === 'auto' && surveys[0].description.rowsAxis === 'available') {
    const { rows } = await openTable(await pool.open(shards[0], context), options, context)
    if (rows >= LEAST_BATCH) return surveyShards(shards, decided(options, true), pool, context)
  }
  return { surveys, options: fixed }
}

/** `known` is as for `surveyShards`. */
async function surveyMember(
  { shards, pictures }: Member,
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
  known?: Survey[],
): Promise<Surveyed> {
  const asPictures = async (folder: PictureFolder): Promise<Surveyed> =>
    surveyShards(await pictureShards(shards, folder, pool, context), options, pool, context)
  if (pictures && !options.raw) return asPictures(pictures)
  return surveyShards(shards, options, pool, context, known).catch((error: unknown) => {
    if (error instanceof PictureError) return asPictures({ root: folderOf(shards[0].name), hasLabels: false })
    throw error
  })
}

/** The data set owns the pool once it is open. */
async function withPool(host: Reader, open: (pool: SourcePool) => Promise<Dataset>): Promise<Dataset> {
  const pool = new SourcePool(host.openSource)
  try {
    return await open(pool)
  } catch (error) {
    await pool.close()
    throw error
  }
}

export async function openMember(
  member: Member,
  options: OpenOptions,
  host: Reader,
  context: Context,
): Promise<Dataset> {
  if (member.error && !options.raw) throw new UserError(member.error)
  return withPool(host, async (pool) =>
    assemble(member, await surveyMember(member, options, pool, context), pool, context),
  )
}

/** Opens one file, or the one data set among several. Throws a SeveralDatasetsError where there are more. */
export function openDataset(
  locations: Location[],
  options: OpenOptions,
  host: Reader,
  context: Context,
): Promise<Dataset> {
  if (locations.length === 1) return openMember(collectionOf(locations[0]).members[0], options, host, context)
  return withPool(host, async (pool) => {
    const fixed = decided(options, options.rowsAxis === 0)
    const { collection, surveys } = await surveyCollection(locations, fixed, pool, context, { byName: true })
    if (collection.members.length > 1) throw new SeveralDatasetsError(collection.members)
    const [member] = collection.members
    if (member.error) throw new UserError(member.error)
    const known = member.size!.rows === null ? undefined : surveys[0]
    return assemble(member, await surveyMember(member, options, pool, context, known), pool, context)
  })
}
