import type { Context } from '../formats/context.ts'
import { filesOf } from '../formats/sources/source.ts'
import type { Member } from './collection.ts'
import type { Dataset, OpenFile, OpenOptions, Shard, ShardFile } from './dataset.ts'
import { shardOpener } from './open-file.ts'
import { type Description, describeFile, mergeDescriptions } from './shards/describe.ts'
import { partitionsAmong } from './shards/partitions.ts'
import type { SourcePool } from './shards/source-pool.ts'
import type { Survey } from './shards/survey.ts'
import { hasNullType, widenedSchema } from './shards/widen.ts'

/** An open file keeps its footer, its indexes and its last pages. */
const OPEN_FILES = 8

export interface Surveyed {
  surveys: Survey[]
  options: OpenOptions
  /** The first file, where it is open already. */
  first?: OpenFile
}

async function shardFilesOf({ surveys, options }: Surveyed): Promise<ShardFile[]> {
  const schemas = [...new Set(surveys.map(({ schema }) => schema))]
  const common = schemas.reduce((wide, schema) => widenedSchema(wide, schema))
  const narrow = new Set(schemas.filter((schema) => widenedSchema(schema, common) !== schema))
  const message =
    narrow.size > 0 ? (await import('../formats/ipc/schema-message.ts')).encodeSchemaMessage(common) : undefined
  const partitions = partitionsAmong(
    surveys.map(({ location }) => location.name),
    common.fields.map(({ name }) => name),
  )
  return surveys.map(({ location, rows, version, schema }, index) => ({
    id: Math.random(),
    location,
    options,
    rows,
    version,
    widenTo: narrow.has(schema) ? message : undefined,
    partitions: partitions[index],
  }))
}

/** Numbers the rows of a member's shards, and describes them as one. */
export async function assemble(
  { name, sideFiles, warnings = [] }: Member,
  surveyed: Surveyed,
  pool: SourcePool,
  context: Context,
): Promise<Dataset> {
  const { surveys, options, first } = surveyed
  const files = await shardFilesOf(surveyed)
  const isAsStored = ({ widenTo, partitions }: ShardFile): boolean => !widenTo && partitions.length === 0
  const open = shardOpener(pool, OPEN_FILES, first && isAsStored(files[0]) ? [[files[0].id, first]] : [])
  const shards: Shard[] = []
  let rows = 0
  for (const file of files) {
    shards.push({ location: file.location, file, firstRow: rows, rows: file.rows, open: (next) => open(file, next) })
    rows += file.rows
  }

  // A shard without rows has no first cell to tell what its columns hold, nor has one whose column is all null.
  const lacksValues = (index: number): number => Number(surveys[index].schema.fields.some(hasNullType))
  const telling = [...surveys.keys()]
    .filter((index) => rows === 0 || surveys[index].rows > 0)
    .sort((a, b) => lacksValues(a) - lacksValues(b))
  const described = new Map<Description, { name: string; description: Description }>()
  for (const index of telling) {
    const { location, description: stored } = surveys[index]
    if (described.has(stored)) continue
    const description = isAsStored(files[index]) ? stored : describeFile(await open(files[index], context))
    described.set(stored, { name: location.name, description })
  }
  const { format, codec } = surveys[telling[0]]
  const info = {
    name,
    format,
    codec,
    rows,
    bytes: surveys.reduce((sum, survey) => sum + survey.bytes, 0),
    files: shards.reduce((sum, { location }) => sum + filesOf(location).length, 0),
    partitions: files[0].partitions.map(({ key }) => key),
    warnings,
    ...mergeDescriptions([...described.values()], shards.length > 1),
  }
  return { info, options, shards, sideFiles, close: () => pool.close() }
}
