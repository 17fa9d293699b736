import { baseOf } from '../../../dataset/shards/names.ts'
import type { Context } from '../../../formats/context.ts'
import type { ShardChange } from '../../../formats/sidecars/change.ts'
import { updatedInfo, updatedInfos, updatedState } from '../../../formats/sidecars/dataset-info.ts'
import type { Location, OpenSource } from '../../../formats/sources/source.ts'
import { targetLike, TARGETS } from '../../../formats/writers/targets.ts'
import { followEpisodeTable } from '../lerobot/episode-table.ts'
import { followEpisodeFile, followEpisodeLines, followInfo, followStats } from '../lerobot/metadata.ts'
import type { Robot } from '../lerobot/robot.ts'
import { copiedFile, madeFile } from './files.ts'
import type { FolderFile, Part } from './part.ts'
import { readText, type Side } from './side-file.ts'

/** Null leaves the file out, and undefined copies it. */
type Followed = FolderFile | null | undefined
type Follow = (side: Side, folder: { parts: Part[]; robots: Robot[] }, context: Context) => Promise<Followed>

/** A kind of file that describes data sets. */
interface SideFileKind {
  /** It describes the data sets in the folder that comes before the match. */
  name: RegExp
  /** Whether that leaves out those in deeper folders. */
  shallow?: true
  follow: Follow
}

const text =
  (update: (text: string, side: Side) => string | Promise<string>): Follow =>
  async (side, _, context) => {
    const { location, openSource } = side
    const before = await readText(location, openSource, context)
    const after = await update(before, side)
    return after === before ? undefined : madeFile(location, async () => after)
  }

/** What `load_from_disk` goes by is false of shards in any container but an Arrow stream. */
const whileStreams =
  (follow?: Follow): Follow =>
  async (side, folder, context) => {
    const leavesStreams = ({ dataset, suffix }: Part): boolean =>
      TARGETS[targetLike(dataset.info.format)].savedAs !== undefined &&
      suffix !== undefined &&
      dataset.shards[0].location.name.startsWith(side.folder)
    if (!folder.parts.some(leavesStreams)) return follow?.(side, folder, context)
    side.warn('state.json is left out, since load_from_disk reads only Arrow streams. Use load_dataset on the result.')
    return null
  }

const ofRobot =
  (follow: (side: Side, robot: Robot, context: Context) => Followed | Promise<Followed>): Follow =>
  async (side, { robots }, context) => {
    const robot = robots.find(({ folder }) => folder === side.folder)
    return robot && follow(side, robot, context)
  }

const card = text(async (before, { shards, warn }) =>
  (await import('../../../formats/sidecars/dataset-card.ts')).updatedCard(before, shards, warn),
)

/** It says which shard holds each tensor. */
const modelIndex: Follow = async ({ location: { name }, warn }, { parts }) => {
  const model = name.replace(/\.index\.json$/, '')
  if (!parts.some(({ plan, dataset }) => plan && dataset.shards[0].location.name === model)) return undefined
  warn(`The model's shards are joined into one file, so ${name} is left out.`)
  return null
}

/** `datasets` joins it to picture files by their names. */
const pictureMetadata: Follow = async ({ location: { name }, folder, warn }, { parts }) => {
  const isReplaced = ({ plan, dataset }: Part): boolean =>
    plan !== null && dataset.info.format === 'images' && dataset.shards[0].location.name.startsWith(folder)
  if (parts.some(isReplaced))
    warn(`${name} is copied, but its columns are not joined to the pictures. Join them by the column "path".`)
  return undefined
}

const KINDS: SideFileKind[] = [
  { name: /metadata\.(csv|jsonl)$/, follow: pictureMetadata },
  { name: /README\.md$/, follow: card },
  { name: /dataset_infos\.json$/, follow: text((before, { shards }) => updatedInfos(before, shards)) },
  {
    name: /dataset_info\.json$/,
    follow: text((before, { shards, folder }) => updatedInfo(before, shards, baseOf(folder.slice(0, -1)))),
  },
  {
    name: /state\.json$/,
    shallow: true,
    follow: whileStreams(text((before, { shards }) => updatedState(before, shards))),
  },
  { name: /dataset_dict\.json$/, follow: whileStreams() },
  { name: /[^/]+\.index\.json$/, follow: modelIndex },
  { name: /meta\/info\.json$/, follow: ofRobot(followInfo) },
  { name: /meta\/stats\.json$/, follow: ofRobot(followStats) },
  { name: /meta\/episodes(_stats)?\.jsonl$/, follow: ofRobot(followEpisodeLines) },
  { name: /meta\/episodes\/[^/]+\/[^/]+\.parquet$/, follow: ofRobot(followEpisodeTable) },
  { name: /(videos|images)\/([^/]+\/){1,2}episode[-_]\d+[./].*$/, follow: ofRobot(followEpisodeFile) },
].map((kind) => ({ ...kind, name: new RegExp(`(?<=^|/)${kind.name.source}`) }) as SideFileKind)

/** Whether a file is text that describes the data sets beside it. */
export function isDescription(name: string): boolean {
  return /\.(md|jsonl?)$/.test(name) && KINDS.some((kind) => kind.follow !== pictureMetadata && kind.name.test(name))
}

function shardsIn(folder: string, parts: Part[]): ShardChange[] {
  return parts.flatMap(({ dataset, changes, outputs }) => {
    const fields = dataset.info.fields.map(({ name }) => name)
    return dataset.shards.flatMap(({ location: { name }, rows: rowsBefore }, index) => {
      if (!name.startsWith(folder)) return []
      const { name: newName, rows } = outputs[index]
      return [
        {
          name: name.slice(folder.length),
          newName: newName && newName.slice(folder.length),
          rowsBefore,
          rows,
          fields,
          changes,
        },
      ]
    })
  })
}

/** The files that come along, each brought in line where it describes what changes. */
export async function followSideFiles(
  locations: Location[],
  folder: { parts: Part[]; robots: Robot[] },
  { openSource, warn }: { openSource: OpenSource; warn: Side['warn'] },
  context: Context,
): Promise<FolderFile[]> {
  const files: FolderFile[] = []
  const described = new Map<string, ShardChange[]>()
  for (const location of locations) {
    const kind = KINDS.find(({ name }) => name.test(location.name))
    let followed: Followed
    if (kind) {
      const root = location.name.slice(0, location.name.search(kind.name))
      if (!described.has(root)) described.set(root, shardsIn(root, folder.parts))
      const shards = kind.shallow
        ? described.get(root)!.filter(({ name }) => !name.includes('/'))
        : described.get(root)!
      followed = await kind.follow({ location, folder: root, shards, openSource, warn }, folder, context)
    }
    if (followed !== null) files.push(followed ?? copiedFile(location, location.name, openSource))
  }
  return files
}
