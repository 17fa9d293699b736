import { UserError } from '../core/errors.ts'
import { formatCount } from '../core/text/format.ts'
import { containerOfName } from '../formats/containers.ts'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import { NoContainerError, UnknownFormatError } from '../formats/unknown-format.ts'
import type { OpenOptions, Reader } from './dataset.ts'
import {
  familyOf,
  folderOf,
  inNaturalOrder,
  isClutter,
  isPlainlyNotData,
  numberedSet,
  patternOf,
  splitsOf,
} from './shards/names.ts'
import { withoutLeftovers } from './shards/saved-dataset.ts'
import { fieldSignatures, mismatchAmong } from './shards/signature.ts'
import { SourcePool } from './shards/source-pool.ts'
import { type Failure, type Survey, surveyFiles } from './shards/survey.ts'

/** What the user opened, in a form that can be posted to a worker. */
export interface Collection {
  /** The file, or the folder that holds them all; "" for loose files. */
  name: string
  /** At least one. */
  members: Member[]
}

/** The files of one data set of a collection. `openMember` opens it. */
export interface Member {
  /** Unique in its collection. Links hold it. */
  name: string
  config: string | null
  split: string | null
  /** In natural order. */
  shards: Location[]
  sideFiles: Location[]
  /** Null where the files have not been read. */
  size: { rows: number; bytes: number } | null
  /** Why the data set will not open, where a shard is damaged or unlike the others. */
  error: string | null
}

export interface SurveyedMember extends Member {
  surveys: Survey[]
}

/** Files in different places are never one data set, whatever their schemas. */
function placeOf(name: string): string {
  // images/1.npy and masks/1.npy are alike, but the folders of a partitioned table are one data set.
  return numberedSet(name) ?? `${splitsOf(name)} ${containerOfName(name)?.arrays ? folderOf(name) : ''}`
}

function keyOf(survey: Survey): string {
  const { name } = survey.location
  // Numbered shards say that they belong together, so a difference between them is an error to explain.
  return JSON.stringify([placeOf(name), survey.format, numberedSet(name) ? null : fieldSignatures(survey)])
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
  return error instanceof NoContainerError && !containerOfName(location.name)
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

function groupOf(files: (Survey | Failure)[], sideFiles: Location[], everyShard: string[]): SurveyedMember {
  const [surveys, failure] = [files.filter(isSurvey), files.find((file) => 'error' in file)]
  return {
    name: nameOf(
      files.map(({ location }) => location.name),
      sideFiles,
      everyShard,
    ),
    shards: files.map(({ location }) => location),
    sideFiles,
    config: null,
    split: splitsOf(files[0].location.name) || null,
    size: {
      rows: surveys.reduce((rows, survey) => rows + survey.rows, 0),
      bytes: surveys.reduce((bytes, survey) => bytes + survey.bytes, 0),
    },
    error: failure ? `${failure.location.name}: ${failure.error.message}` : mismatchAmong(surveys),
    surveys,
  }
}

export async function surveyMembers(
  locations: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<SurveyedMember[]> {
  // One file is what the user meant, whatever its name, and its own error says best what it is.
  if (locations.length === 1) return [groupOf(await surveyFiles(locations, options, pool, context), [], [])]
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

/** Finds the data sets among some files. */
export async function openCollection(locations: Location[], host: Reader, context: Context): Promise<Collection> {
  if (locations.length === 0) throw new UserError('There are no files to open')
  // One file is its own data set, so it is not read twice on the way to the first picture.
  if (locations.length === 1) return collectionOf(locations[0])
  const pool = new SourcePool(host.openSource)
  try {
    const members = await surveyMembers(locations, {}, pool, context)
    return { name: commonFolder(locations), members: members.map(({ surveys: _surveys, ...member }) => member) }
  } finally {
    await pool.close()
  }
}

export function collectionOf(file: Location): Collection {
  const member = { name: file.name, config: null, split: null, shards: [file], sideFiles: [], size: null, error: null }
  return { name: file.name, members: [member] }
}

function commonFolder(locations: Location[]): string {
  let folder = folderOf(locations[0].name)
  while (!locations.every(({ name }) => name.startsWith(folder))) folder = folderOf(folder.slice(0, -1))
  return folder.slice(0, -1)
}
