import { UserError } from '../core/errors.ts'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import { UnknownFormatError } from '../formats/unknown-format.ts'
import type { OpenOptions, Reader } from './dataset.ts'
import { textReader } from './shards/declaration.ts'
import { gapsAmong } from './shards/gaps.ts'
import { errorAmong, groupFiles, kindsAmong, nameOf } from './shards/grouping.ts'
import { isShardedModel } from './shards/model.ts'
import { baseOf, commonFolder, folderOf, inNaturalOrder, isClutter, isPlainlyNotData } from './shards/names.ts'
import { groupPictures, isPictureName, type PictureFolder } from './shards/pictures.ts'
import { placesOf } from './shards/places.ts'
import { SourcePool } from './shards/source-pool.ts'
import { isSurvey, type Survey, surveyFiles } from './shards/survey.ts'
import { filesToldByName } from './shards/unread.ts'

/** What the user opened, in a form that can be posted to a worker. */
export interface Collection {
  /** The file, or the folder that holds them all; "" for loose files. */
  name: string
  /** At least one. */
  members: Member[]
  /** Every file that is no member's shard, but for caches, logs and leftovers. */
  sideFiles: Location[]
  /** A table's log and the files that it has retired. They are no data, but they decide what is. */
  passedOver: Location[]
}

/** The files of one data set of a collection. `openMember` opens it. */
export interface Member {
  /** Unique in its collection. Links hold it. */
  name: string
  /** As the README or `save_to_disk` declares them, else from the names. Several members may have the same. */
  config: string | null
  split: string | null
  /** In natural order. */
  shards: Location[]
  sideFiles: Location[]
  /** Null where the files have not been read, though a list on the hub still gives their bytes. */
  size: { rows: number | null; bytes: number | null } | null
  /** Why the data set will not open, where a shard is damaged or unlike the others. */
  error: string | null
  /** They become `DatasetInfo.warnings`. */
  warnings?: string[]
  /** Where the error is that shards store a tensor column differently: the shards of each kind. See `apart`. */
  kinds?: Pick<Member, 'name' | 'shards'>[]
  /** Set on one of those kinds: why it is not read together with the others. */
  clash?: string
  /** Set where each of `shards` is a picture file, and so one row. */
  pictures?: PictureFolder
}

/** Shards that will not open together, as a data set for each kind, so that they can be compared and repaired. */
export function apart(member: Member): Member[] {
  const { kinds, error, ...rest } = member
  return kinds?.map((kind) => ({ ...rest, ...kind, size: null, error: null, clash: error! })) ?? [member]
}

/** Among several data sets, each has the side files of its own folder and of those above it, with LeRobot's `meta`. */
function describes(side: Location, shard: Location): boolean {
  return shard.name.startsWith(folderOf(side.name).replace(/(?<=^|\/)meta\/$/, ''))
}

function picturesAmong(files: Location[]): Pick<Collection, 'members' | 'sideFiles'> {
  const pictures = files.filter((file) => isPictureName(file.name))
  if (pictures.length === 0)
    throw new UnknownFormatError(
      'None of the files is Parquet, Arrow IPC, .npy, .npz, .safetensors, from PyTorch or a picture',
    )
  const sideFiles = files.filter((file) => !isPictureName(file.name))
  const top = commonFolder(pictures)
  const members = groupPictures(pictures).map(({ files: shards, ...folder }): Member => {
    const folders = folder.root.slice(top.length, -1)
    return {
      name: folder.root.slice(0, -1) || (shards.length > 1 ? 'pictures' : shards[0].name),
      config: folderOf(folders).slice(0, -1) || null,
      split: baseOf(folders) || null,
      shards,
      sideFiles,
      size: { rows: shards.length, bytes: null },
      error: null,
      pictures: folder,
    }
  })
  return { members, sideFiles }
}

export interface Haste {
  /** Spares reading what names make plain on the hub. A damaged shard then shows only when its data set is opened. */
  byName?: boolean
}

/** The collection, with what was learnt of each member's shards on the way. */
export async function surveyCollection(
  locations: Location[],
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
  { byName }: Haste,
): Promise<{ collection: Collection; surveys: Survey[][] }> {
  const listed = inNaturalOrder(locations.filter(({ name }) => !isClutter(name)))
  const places = await placesOf(listed, textReader(pool, context))
  const candidates = [...places.keys()].filter(({ name }) => options.raw || !isPlainlyNotData(name))
  const unread = filesToldByName(byName && !options.raw ? candidates : [], places)
  const read = await surveyFiles(
    candidates.filter((file) => !unread.has(file)),
    options,
    pool,
    context,
  )
  const results = new Map(read.map((result) => [result.location, result]))
  const groups = groupFiles(
    candidates.map((location) => results.get(location) ?? { location }),
    places,
  )
  const collectionName = commonFolder(locations).slice(0, -1)
  const passedOver = listed.filter((location) => !places.has(location))
  // Beside other data, pictures are previews or a card's figures.
  if (groups.length === 0)
    return { collection: { name: collectionName, ...picturesAmong([...places.keys()]), passedOver }, surveys: [] }
  const everyShard = new Set(groups.flat().map(({ location }) => location))
  const everyName = Array.from(everyShard, ({ name }) => name)
  const sideFiles = [...places.keys()].filter((location) => !everyShard.has(location))
  const surveys = groups.map((files) => files.filter(isSurvey))
  const members = groups.map((files, index): Member => {
    const shards = files.map(({ location }) => location)
    const names = shards.map(({ name }) => name)
    const { name, config = null, split = null, error, warnings = [] } = places.get(shards[0])!
    const sum = (key: 'rows' | 'bytes'): number => surveys[index].reduce((total, survey) => total + survey[key], 0)
    const kinds = (error ? null : kindsAmong(files))?.map((kind) => {
      const own = kind.map(({ location }) => location)
      return {
        name: nameOf(
          own.map((shard) => shard.name),
          everyName,
        ),
        shards: own,
      }
    })
    return {
      name: name ?? nameOf(names, everyName),
      config,
      split,
      shards,
      sideFiles: groups.length === 1 ? sideFiles : sideFiles.filter((side) => describes(side, shards[0])),
      size: shards.some((shard) => unread.has(shard))
        ? { rows: null, bytes: shards.reduce((total, { bytes }) => total + bytes!, 0) }
        : { rows: isShardedModel(surveys[index]) ? 1 : sum('rows'), bytes: sum('bytes') },
      error: error ?? errorAmong(files),
      warnings: [...warnings, ...gapsAmong(names)],
      ...(kinds && { kinds }),
    }
  })
  return { collection: { name: collectionName, members, sideFiles, passedOver }, surveys }
}

/** Finds the data sets among some files. One that is damaged has an `error`, and the others still open. */
export async function openCollection(
  locations: Location[],
  host: Reader,
  context: Context,
  haste: Haste = {},
): Promise<Collection> {
  if (locations.length === 0) throw new UserError('There are no files to open')
  if (locations.length === 1) return collectionOf(locations[0])
  const pool = new SourcePool(host.openSource)
  try {
    return (await surveyCollection(locations, {}, pool, context, haste)).collection
  } finally {
    await pool.close()
  }
}

/** One file is what the user meant, whatever its name. It is not read, so as to be read once on the way to a picture. */
export function collectionOf(file: Location): Collection {
  const { name } = file
  // A shard that was picked by itself lacks nothing, but one that is alone in its folder does.
  const warnings = file.inFolder || name.includes('/') ? gapsAmong([name]) : []
  const member = { name, config: null, split: null, shards: [file], sideFiles: [], size: null, error: null, warnings }
  return { name, members: [member], sideFiles: [], passedOver: [] }
}
