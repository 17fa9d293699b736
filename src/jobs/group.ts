import { UserError } from '../core/errors.ts'
import { formatCount } from '../core/text.ts'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import type { Format } from '../formats/table.ts'
import { NoContainerError, UnknownFormatError } from '../formats/unknown-format.ts'
import type { OpenOptions } from './dataset.ts'
import type { Host } from './executor.ts'
import {
  familyOf,
  folderOf,
  inNaturalOrder,
  isClutter,
  isNamedAsData,
  isPlainlyNotData,
  numberedSet,
  patternOf,
  splitsOf,
} from './shards/names.ts'
import { withoutLeftovers } from './shards/saved-dataset.ts'
import { SourcePool } from './shards/source-pool.ts'
import { type Failure, type Survey, surveyFiles } from './shards/survey.ts'

/** One data set among the files that the user gave. `openDataset([...shards, ...sideFiles], …)` opens it. */
export interface FileGroup {
  name: string
  /** In natural order. */
  shards: Location[]
  sideFiles: Location[]
  /** Null if no shard can be read. */
  format: Format | null
  rows: number
  bytes: number
  /** Why the data set will not open, where a shard is damaged. */
  error: string | null
}

export interface SurveyedGroup extends FileGroup {
  surveys: Survey[]
}

const ARRAY_FORMATS: Format[] = ['npy', 'npz', 'safetensors']

/** What shards must share. A tensor's sizes are not part of it, since Ray gives each block its own. */
function signatureOf({ format, description: { fields, columns } }: Survey): unknown {
  const byName = new Map(columns.map((column) => [column.name, column]))
  const keys = fields.map(({ name, type, tensors }) => {
    const column = tensors.length === 1 ? byName.get(name) : undefined
    const storage = type.replace(/large_|_view/g, '')
    if (!column) return [name, tensors.length > 0 ? storage.replace(/>\[\d+\]/g, '>') : storage, tensors]
    // numpy picks C or Fortran order for each file, and a grey picture may lie among colour ones; labels stay apart.
    if (ARRAY_FORMATS.includes(format)) return [name, column.dtype, (column.shape?.length ?? 0) > 1]
    // What binary cells hold is only a guess from the first of them.
    const sniffed = storage.includes('binary') && column.dtype !== 'bfloat16'
    return sniffed ? [name, storage] : [name, column.dtype, column.dimNames, column.permutation]
  })
  return [format, keys]
}

/** Files in different places are never one data set, whatever their schemas. */
function placeOf(name: string): string {
  // images/1.npy and masks/1.npy are alike, but the folders of a partitioned table are one data set.
  return numberedSet(name) ?? `${splitsOf(name)} ${/\.(np[yz]|safetensors)$/i.test(name) ? folderOf(name) : ''}`
}

function keyOf(survey: Survey): string {
  const { name } = survey.location
  // Numbered shards say that they belong together, even where an all-null column has another type in one.
  const schema = numberedSet(name)
    ? [survey.format, survey.description.fields.map((field) => field.name)]
    : signatureOf(survey)
  return JSON.stringify([placeOf(name), schema])
}

function isSurvey(file: Survey | Failure): file is Survey {
  return !('error' in file)
}

/** A damaged shard stays with the files that are named like it: leaving it out would lose rows in silence. */
function partition(files: (Survey | Failure)[]): (Survey | Failure)[][] {
  const kinOf = ({ location: { name } }: Survey | Failure): string => `${placeOf(name)} ${familyOf(name)}`
  const keys = new Map(files.filter(isSurvey).map((survey) => [survey, keyOf(survey)]))
  const keyOfKin = new Map(Array.from(keys, ([survey, key]) => [kinOf(survey), key]))
  const groups = new Map<string, (Survey | Failure)[]>()
  for (const file of files) {
    const sibling = keyOfKin.get(kinOf(file))
    if (!isSurvey(file) && !sibling && isSideFile(file)) continue
    const key = isSurvey(file) ? keys.get(file)! : (sibling ?? kinOf(file))
    if (groups.has(key)) groups.get(key)!.push(file)
    else groups.set(key, [file])
  }
  return [...groups.values()]
}

/** An empty marker such as _SUCCESS, or a file of another kind. */
function isSideFile({ location, error }: Failure): boolean {
  return error instanceof NoContainerError && !isNamedAsData(location.name)
}

function nameOf(names: string[], sideFiles: Location[], everyShard: string[]): string {
  const folder = folderOf(names[0])
  if (folder && sideFiles.some(({ name }) => name === `${folder}state.json`)) return folder.slice(0, -1)
  if (names.length === 1) return names[0]
  const pattern = numberedSet(names[0]) ?? patternOf(names)
  const [prefix, suffix] = pattern.split('*')
  const matches = everyShard.filter((name) => name.startsWith(prefix) && name.endsWith(suffix))
  return matches.length > names.length ? `${names[0]} and ${formatCount(names.length - 1)} more` : pattern
}

function groupOf(files: (Survey | Failure)[], sideFiles: Location[], everyShard: string[]): SurveyedGroup {
  const [surveys, failure] = [files.filter(isSurvey), files.find((file) => 'error' in file)]
  return {
    name: nameOf(
      files.map(({ location }) => location.name),
      sideFiles,
      everyShard,
    ),
    shards: files.map(({ location }) => location),
    sideFiles,
    format: surveys[0]?.format ?? null,
    rows: surveys.reduce((rows, survey) => rows + survey.rows, 0),
    bytes: surveys.reduce((bytes, survey) => bytes + survey.bytes, 0),
    error: failure ? `${failure.location.name}: ${failure.error.message}` : null,
    surveys,
  }
}

export async function surveyGroups(
  locations: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<SurveyedGroup[]> {
  const kept = await withoutLeftovers(inNaturalOrder(locations.filter(({ name }) => !isClutter(name))), pool, context)
  const candidates = options.raw ? kept : kept.filter(({ name }) => !isPlainlyNotData(name))
  const parts = partition(await surveyFiles(candidates, options, pool, context))
  if (parts.length === 0) {
    throw new UnknownFormatError('None of the files is Parquet, Arrow IPC, .npy, .npz or .safetensors')
  }
  const shards = new Set(parts.flat().map(({ location }) => location))
  const others = kept.filter((location) => !shards.has(location))
  // Among several data sets, each has the side files of its own folder and of those above it.
  const sideFilesOf = ([{ location }]: (Survey | Failure)[]): Location[] =>
    parts.length === 1 ? others : others.filter(({ name }) => location.name.startsWith(folderOf(name)))
  const everyShard = Array.from(shards, ({ name }) => name)
  return parts.map((files) => groupOf(files, sideFilesOf(files), everyShard))
}

/** The data sets among some files, for the user to choose from. There is at least one. */
export async function groupFiles(
  locations: Location[],
  host: Pick<Host, 'openSource'>,
  context: Context,
): Promise<FileGroup[]> {
  if (locations.length === 0) throw new UserError('There are no files to open')
  const pool = new SourcePool(host.openSource)
  try {
    const groups = await surveyGroups(locations, {}, pool, context)
    return groups.map(({ surveys: _surveys, ...group }) => group)
  } finally {
    await pool.close()
  }
}
